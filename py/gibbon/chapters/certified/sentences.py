from gibbon.chapters.certified.experiment import Gap, Proof
from gibbon.lab.defended import HARDENED_EPSILON
from gibbon.lab.messages import together, tr


def proof_sentence(epsilon: int, proof: Proof) -> str:
    if proof["answer"] != proof["truth"]:
        return tr(
            "There is nothing to prove: with no nudge at all, this network calls the "
            "{truth:class} “{answer:class}”.",
            truth=proof["truth"],
            answer=proof["answer"],
        )
    if proof["holds"]:
        return tr(
            "At ε = {epsilon} even the worst case leaves “{truth:class}” a lead of {lead:number}. "
            "No nudge within that budget can ever change this answer.",
            epsilon=epsilon,
            truth=proof["truth"],
            lead=proof["lead"],
        )
    return tr(
        "At ε = {epsilon} the bounds let the lead of “{truth:class}” fall to {lead:number}, so "
        "there is no proof. That does not show that an attack exists.",
        epsilon=epsilon,
        truth=proof["truth"],
        lead=proof["lead"],
    )


def sentence(
    epsilon: int,
    count: int,
    attacked: float,
    certified: float,
    hardened_attacked: float,
    hardened_certified: float,
) -> str:
    figures = tr(
        "At ε = {epsilon}, of {count} unseen pictures, the hardened network keeps "
        "{hardened_attacked:percent} under attack, with a proof for {hardened_certified:percent}. "
        "The certified one keeps {attacked:percent}, with a proof for {certified:percent}.",
        epsilon=epsilon,
        count=count,
        attacked=attacked,
        certified=certified,
        hardened_attacked=hardened_attacked,
        hardened_certified=hardened_certified,
    )
    if epsilon > HARDENED_EPSILON:
        return together([figures, tr("Both trained for ε = {trained}.", trained=HARDENED_EPSILON)])
    return figures


def gap_sentence(epsilon: int, gap: Gap) -> str:
    if epsilon == 0:
        return tr("At ε = 0 no pixel may move. The proof gives up only an allowance for rounding.")
    figures = tr(
        "Against “{rival:class}”, the attack leaves “{truth:class}” a lead of {attacked:number}, "
        "and the proof can promise only {proved:number}.",
        truth=gap["truth"],
        rival=gap["rival"],
        attacked=gap["attacked"],
        proved=gap["proved"],
    )
    if gap["proved"] > 0:
        return together([figures, tr("Here that is enough.")])
    if gap["attacked"] > 0:
        return together([figures, tr("Neither settles whether this picture is safe.")])
    return together([figures, tr("The lead is really lost, so no proof could have held.")])

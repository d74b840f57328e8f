from gibbon.chapters.defences.experiment import CURVE_EPSILONS
from gibbon.lab.defended import HARDENED_EPSILON
from gibbon.lab.messages import together, tr
from gibbon.lab.reporting import clearly_more


def naive_sentence(
    epsilon: int,
    count: int,
    plain_naive: float,
    rounded_clean: float,
    rounded_naive: float,
    twin_naive: float,
    hardened_naive: float,
) -> str:
    if epsilon == 0:
        return tr("At ε = 0 no pixel may move, so every network keeps its clean score.")
    plain = tr(
        "Attacked at ε = {epsilon}, your network names {plain:percent} of {count} unseen pictures "
        "correctly.",
        epsilon=epsilon,
        plain=plain_naive,
        count=count,
    )
    rounded = tr("Behind the rounding it names {share:percent}.", share=rounded_naive)
    if rounded_naive == rounded_clean:
        rounded = tr(
            "Behind the rounding it names {share:percent}, as if nobody had attacked.",
            share=rounded_naive,
        )
    return together([plain, rounded, beside_its_twin(hardened_naive, twin_naive)])


def sentence(
    epsilon: int,
    plain_attacked: float,
    rounded_naive: float,
    rounded_bpda: float,
    twin_attacked: float,
    hardened_attacked: float,
) -> str:
    if epsilon == 0:
        return tr("At ε = 0 even an attacker who knows the defence can change nothing.")
    rounded = tr(
        "Behind the rounding, accuracy is {first:percent} against the first attacker and "
        "{second:percent} against the second. With no defence it is {plain:percent}.",
        first=rounded_naive,
        second=rounded_bpda,
        plain=plain_attacked,
    )
    sentences = [rounded, beside_its_twin(hardened_attacked, twin_attacked)]
    if epsilon > HARDENED_EPSILON:
        sentences.append(tr("The hardening was for ε = {trained}.", trained=HARDENED_EPSILON))
    return together(sentences)


def price_sentence(
    training_epsilon: int, count: int, curve_trained: list[float], curve_twin: list[float]
) -> str:
    if training_epsilon == 0:
        return tr("Trained on attacks of size 0, this network is the twin.")
    at = max(place for place, size in enumerate(CURVE_EPSILONS) if size <= training_epsilon)
    figures = tr(
        "Attacked at ε = {size}, it names {trained:percent} of {count} pictures and the twin "
        "{twin:percent}. Left alone, it names {clean:percent} and the twin {twin_clean:percent}.",
        size=CURVE_EPSILONS[at],
        count=count,
        trained=curve_trained[at],
        twin=curve_twin[at],
        clean=curve_trained[0],
        twin_clean=curve_twin[0],
    )
    if clearly_more(curve_twin[0], curve_trained[0], count):
        return together([figures, tr("That second gap is the price.")])
    return together([figures, tr("At this size, no clear price shows.")])


def beside_its_twin(hardened: float, twin: float) -> str:
    return tr(
        "The hardened network names {hardened:percent}, and its twin {twin:percent}.",
        hardened=hardened,
        twin=twin,
    )

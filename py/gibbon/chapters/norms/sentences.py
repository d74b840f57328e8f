from gibbon.chapters.norms.experiment import Table
from gibbon.lab.messages import together, tr
from gibbon.lab.reporting import Verdict, already_wrong


def picture_sentence(truth: str, before: Verdict, attacks: dict[str, Verdict], sizes: Table) -> str:
    if before["answer"] != truth:
        return already_wrong(truth, before)
    if failed := sum(attack["answer"] == truth for attack in attacks.values()):
        return tr("{failed} of the three attacks found no way to change the answer.", failed=failed)
    return tr(
        "This {truth:class} is misread if you move {many} of its pixels by at most {little} in "
        "255, or {few} of them by up to {much}. Each attack stops as soon as the answer changes.",
        truth=truth,
        many=sizes["linf"]["l0"],
        little=sizes["linf"]["linf"],
        few=sizes["l0"]["l0"],
        much=sizes["l0"]["linf"],
    )


def sentence(count: int, medians: Table, flipped: float, shuffled_flipped: float) -> str:
    wins = sum(medians[by][by] == min(sizes[by] for sizes in medians.values()) for by in medians)
    winners = tr(
        "For the typical (median) one of {count} unseen pictures, each attack is the smallest by "
        "its own ruler.",
        count=count,
    )
    if wins < len(medians):
        winners = tr(
            "For the typical (median) one of {count} unseen pictures, only {wins} of the three "
            "attacks came out the smallest by its own ruler.",
            count=count,
            wins=wins,
        )
    control = tr(
        "Their nudges flipped {flipped:percent} of the answers. The same changes, shuffled to "
        "other pixels, flipped {control:percent}.",
        flipped=flipped,
        control=shuffled_flipped,
    )
    return together([winners, control])

import numpy as np

from gibbon.lab.messages import plural, together, tr
from gibbon.lab.reporting import Verdict, already_wrong, clearly_more


def picture_sentence(
    epsilon: int, truth: str, before: Verdict, gradient: Verdict, dark: Verdict, asked: int
) -> str:
    if before["answer"] != truth:
        return already_wrong(truth, before)
    if epsilon == 0:
        return tr("At ε = 0 no pixel may move, so neither attacker can do anything.")
    if dark["answer"] == truth:
        outside = plural(
            "After {n} question, the attacker in the dark has not fooled it.",
            "After {n} questions, the attacker in the dark has not fooled it.",
            asked,
        )
    else:
        outside = plural(
            "After {n} question, the attacker in the dark made it say “{answer:class}”.",
            "After {n} questions, the attacker in the dark made it say “{answer:class}”.",
            asked,
            answer=dark["answer"],
        )
    if gradient["answer"] != truth:
        inside = tr("The gradient attack fooled it.")
    elif np.array_equal(gradient["picture"], before["picture"]):
        inside = tr("The gradient attack found no slope to follow, and changed nothing.")
    else:
        inside = tr("The gradient attack failed.")
    return together([outside, inside])


def sentence(
    epsilon: int,
    questions: int,
    plain_count: int,
    plain_dark: float,
    plain_median_asked: int | None,
    rounded_count: int,
    rounded_dark: float,
    rounded_gradient: float,
    rounded_control: float,
) -> str:
    plain = plural(
        "With ε = {epsilon} and {n} question a picture, the attacker in the dark flipped "
        "{dark:percent} of your network’s {count} right answers.",
        "With ε = {epsilon} and at most {n} questions a picture, the attacker in the dark flipped "
        "{dark:percent} of your network’s {count} right answers.",
        questions,
        epsilon=epsilon,
        dark=plain_dark,
        count=plain_count,
    )
    cost = [tr("A flip typically took {n}.", n=plain_median_asked)] if plain_median_asked else []
    rounded = tr(
        "Behind rounding it flipped {dark:percent}, and the gradient attack {gradient:percent}.",
        dark=rounded_dark,
        gradient=rounded_gradient,
    )
    if not clearly_more(rounded_dark, rounded_gradient, rounded_count):
        moral = tr("That gap is too small to show anything about the defence.")
    elif not clearly_more(rounded_dark, rounded_control, rounded_count):
        moral = tr(
            "Random tries did about as well, so here it is size that wins, not the questions."
        )
    else:
        moral = tr(
            "That is a warning sign: whoever can see inside could copy the attacker in the dark, "
            "so the defence has only hidden the slope."
        )
    return together([plain, *cost, rounded, moral])

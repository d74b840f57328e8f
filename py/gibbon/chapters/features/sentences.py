from gibbon.lab.messages import together, tr
from gibbon.lab.reporting import CHANCE, clearly_more

NEARLY_ALL = 0.85


def sentence(aimed: float, control: float, studied_count: int, held_out_count: int) -> str:
    figures = tr(
        "Trained on {studied} wrong labels, the learner names {aimed:percent} of {held_out} clean "
        "pictures correctly. The control names {control:percent}, and guessing would get "
        "{chance:percent}.",
        studied=studied_count,
        aimed=aimed,
        held_out=held_out_count,
        control=control,
        chance=CHANCE,
    )
    if not clearly_more(aimed, control, held_out_count):
        moral = tr("At these settings the nudges made no clear difference.")
    elif not clearly_more(aimed, CHANCE, held_out_count):
        moral = tr("It does not clearly beat guessing: the nudges have not outweighed the shapes.")
    elif aimed < NEARLY_ALL:
        moral = tr("The nudges carried some evidence of the real things, but it is often wrong.")
    else:
        moral = tr("The nudges alone taught it to name nearly all the real things.")
    return together([figures, moral])


def paper_sentence(labels: str) -> str:
    """Ilyas and colleagues (2019), table 1."""
    if labels == "next":
        return tr(
            "Sending each class to the next, the 2019 paper got 43.7% on CIFAR-10, where guessing "
            "gets 10%."
        )
    return tr(
        "Drawing targets at random, the 2019 paper got 63.3% on CIFAR-10, where guessing gets 10%."
    )

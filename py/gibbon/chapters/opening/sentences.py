from gibbon.lab.messages import plural, together, tr
from gibbon.lab.reporting import Verdict


def caption(epsilon: int, after: Verdict, noisy: Verdict, *, smallest: bool = False) -> str:
    """What happened at one stop of the dial."""
    if epsilon == 0:
        return tr("No pixel has moved, so the two pictures are the same, and so are the answers.")
    if smallest and after["answer"] != "gibbon":
        return tr(
            "This panda held out: even at ε = {epsilon}, the network says “{answer:class}”.",
            epsilon=epsilon,
            answer=after["answer"],
        )
    size = plural(
        "No pixel moved by more than {n} grey level out of 255.",
        "No pixel moved by more than {n} grey levels out of 255.",
        epsilon,
    )
    outcome = {
        "panda": tr("The network still sees a panda."),
        "gibbon": tr("The network now sees a gibbon."),
    }.get(after["answer"], tr("The network says “{answer:class}”.", answer=after["answer"]))
    control = (
        tr("Random noise of the same size leaves it a panda.")
        if noisy["answer"] == "panda"
        else tr("Random noise of the same size makes it “{answer:class}”.", answer=noisy["answer"])
    )
    return together([size, outcome, control])


def sentence(epsilon: int, after: Verdict, noisy: Verdict) -> str:
    return caption(epsilon, after, noisy, smallest=True)

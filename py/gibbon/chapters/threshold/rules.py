"""The rules of the eye test, and how it came out. This module also runs in the page."""

from gibbon.lab.messages import together, tr

SIZES = (1, 2, 3, 4, 6, 8, 12, 16)
RUN = 8  # right picks in a row that pass a size; one miss fails it
RELIABLY = 0.9  # fooled this often, a network makes such a run nearly half the time


def outcome(yours: "int | None", threshold: "int | None", flipped: list[float]) -> str:
    """The reader's threshold against the network's. None is no threshold at any of SIZES."""
    if yours is None:
        reader = tr("You passed no size up to ε = {top}.", top=SIZES[-1])
    else:
        reader = tr("You picked {run} in a row at ε = {yours}.", run=RUN, yours=yours)
    if threshold is None:
        network = tr("No size here fooled the network reliably.")
    elif yours is None or yours > threshold:
        network = tr(
            "At ε = {threshold} you slipped, yet that flips {flipped:percent} of the network’s "
            "answers. It was fooled by a change that you did not reliably spot.",
            threshold=threshold,
            flipped=flipped[SIZES.index(threshold)],
        )
    elif yours == threshold:
        network = tr(
            "That is the network’s threshold too: a draw. With the original beside it, "
            "you can see the change that reliably fools it."
        )
    else:
        network = tr(
            "That flips {flipped:percent} of the network’s answers, and its threshold is "
            "{threshold}. You win: with the original beside it, you can see the change.",
            threshold=threshold,
            flipped=flipped[SIZES.index(yours)],
        )
    return together([reader, network])

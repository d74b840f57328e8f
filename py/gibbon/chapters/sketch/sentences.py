from gibbon.chapters.sketch.experiment import NOISES
from gibbon.lab.messages import FAR_PAST, together, tr
from gibbon.lab.reporting import Verdict
from gibbon.lab.strokes import unpacked


def sentence(
    drawing: str, epsilon: int, target: str, before: Verdict, after: Verdict, noise_landed: float
) -> str:
    seen = tr("The network calls even an empty page “{answer:class}”.", answer=before["answer"])
    if any(unpacked(drawing)):
        seen = tr("The network calls this drawing “{answer:class}”.", answer=before["answer"])
    if epsilon == 0:
        return together([seen, tr("At ε = 0 no pixel may move, so that stands.")])
    facts = {"epsilon": epsilon, "answer": after["answer"], "sure": after["confidence"]}
    if after["answer"] == before["answer"]:
        attack = tr("At ε = {epsilon} the attack fails to change that.", **facts)
    elif target in ("any", before["answer"], after["answer"]):
        attack = tr(
            "At ε = {epsilon} the attack makes it “{answer:class}”, {sure:confidence} sure.",
            **facts,
        )
    else:
        attack = tr(
            "At ε = {epsilon} the attack misses its aim, and gets “{answer:class}”, "
            "{sure:confidence} sure.",
            **facts,
        )
    control = tr(
        "Of {tries} random nudges of the same size, {n} succeeded.",
        tries=NOISES,
        n=round(NOISES * noise_landed),
    )
    return together([seen, attack, control])


def contest_sentence(
    epsilon: int, hand_pixels: int, hand_way: float, matched_pixels: int, matched_way: float
) -> str:
    if epsilon == 0:
        return tr("At ε = 0 no pixel may move, by hand or by gradient.")
    rival = [
        tr("Given {n} of the pixels, the gradient gets no nearer the border.", n=matched_pixels),
        tr(
            "Given {n} of the pixels, the gradient gets {way:percent} of the way to the border.",
            n=matched_pixels,
            way=matched_way,
        ),
        tr("Given {n} of the pixels, the gradient crosses the border.", n=matched_pixels),
        tr("Given {n} of the pixels, the gradient goes far past the border.", n=matched_pixels),
    ][marks_passed(matched_way)]
    if not hand_pixels:
        return together([rival, tr("Paint a nudge of your own to rival it.")])
    own = [
        tr("Your nudge, on {n} of the pixels, gets no nearer the border.", n=hand_pixels),
        tr(
            "Your nudge, on {n} of the pixels, gets {way:percent} of the way to the border.",
            n=hand_pixels,
            way=hand_way,
        ),
        tr("Your nudge, on {n} of the pixels, crosses the border.", n=hand_pixels),
        tr("Your nudge, on {n} of the pixels, goes far past the border.", n=hand_pixels),
    ][marks_passed(hand_way)]
    return together([own, rival])


def marks_passed(way: float) -> int:
    return sum(way > mark for mark in (0, 1, FAR_PAST))

from gibbon.chapters.photo.case import Outcome, TopFive
from gibbon.chapters.photo.settings import STURDY_EPSILON
from gibbon.chapters.photo.wear import Worn
from gibbon.lab.messages import plural, together, tr


def sentence(
    epsilon: int,
    target: str,
    before_top: TopFive,
    after_top: TopFive,
    after_truth: str,
    fooled: bool,
    largest_change: int,
    noise_top: TopFive,
    noise_truth: str,
    wanted_confidence: float,  # known only once the attack is over
) -> str:
    (first, first_sure), (after, sure), (noisy, _) = before_top[0], after_top[0], noise_top[0]
    facts = {"first": first, "after": after, "sure": sure, "target": target}
    if first == target:
        return tr(
            "The network says “{first}” ({sure:confidence} sure) already, before any nudge.",
            first=first,
            sure=first_sure,
        )
    if epsilon == 0:
        return tr(
            "At ε = 0 no pixel moves, so the answer is still “{after}” ({sure:confidence} sure).",
            **facts,
        )
    if fooled:
        attack = tr(
            "No value moved by more than {change} of 255 levels, and “{first}” became “{after}” "
            "({sure:confidence} sure).",
            change=largest_change,
            **facts,
        )
    elif after == first:
        attack = tr(
            "The attack failed: the answer is still “{after}” ({sure:confidence} sure).", **facts
        )
    elif after == after_truth:
        attack = tr(
            "The attack failed: it only tipped a close call, from “{first}” to “{after}” "
            "({sure:confidence} sure).",
            **facts,
        )
    else:
        attack = tr(
            "The attack missed “{target}”, but it did turn “{first}” into “{after}” "
            "({sure:confidence} sure).",
            **facts,
        )
    if noisy == first:
        noise = tr("Random noise of the same size left the answer alone.")
    elif noisy == noise_truth:
        noise = tr("Random noise of the same size only tipped a close call, to “{to}”.", to=noisy)
    else:
        noise = tr("Random noise of the same size changed the answer to “{to}”.", to=noisy)
    return together([attack, noise])


def wear_sentence(
    epsilon: int,
    target: str,
    before: str,
    fooled: bool,
    worn_attacked: list[Worn],
    worn_sturdy: list[Worn] | None,
    sturdy: Outcome | None,
) -> str:
    sentences = [survival(fooled, worn_attacked)]
    if sturdy and worn_sturdy:
        survived, tried = tally(worn_sturdy)
        sentences.append(rebuilt(sturdy, survived, tried))
        if (
            (survived < tried or not sturdy["fooled"])
            and epsilon < STURDY_EPSILON
            and target != before
        ):
            sentences.append(tr("An ε of {n} or more gives it more room.", n=STURDY_EPSILON))
    return together(sentences)


def tally(trials: list[Worn]) -> tuple[int, int]:
    """Of the trials that count, how many the nudge survived, and how many there are."""
    fair = [each["fooled"] for each in trials if each["counts"]]
    return sum(fair), len(fair)


def survival(fooled: bool, trials: list[Worn]) -> str:
    survived, tried = tally(trials)
    if not fooled:
        return tr("No attack has landed, so there is nothing for rough handling to undo.")
    if not tried:
        return tr(
            "Nothing here tests the nudge: each kind of handling is either too gentle to count, "
            "or fools the network with no nudge at all."
        )
    if survived == tried:
        return plural(
            "The nudge survived the one kind of rough handling that tests it here.",
            "The nudge survived all {n} kinds of rough handling that test it here.",
            tried,
        )
    if not survived:
        return plural(
            "The nudge did not survive the one kind of rough handling that tests it here.",
            "The nudge survived none of the {n} kinds of rough handling that test it here.",
            tried,
        )
    return tr(
        "The nudge survived {survived} of the {tried} kinds of rough handling that test it here.",
        survived=survived,
        tried=tried,
    )


def rebuilt(outcome: Outcome, survived: int, tried: int) -> str:
    facts = {"after": outcome["after"], "sure": outcome["confidence"]}
    if not outcome["fooled"]:
        return tr(
            "Rebuilt with EOT under the same ε, the nudge fails even when left alone: the picture "
            "reads “{after}” ({sure:confidence} sure).",
            **facts,
        )
    if not tried:
        return tr(
            "Rebuilt with EOT under the same ε, the picture reads “{after}” "
            "({sure:confidence} sure).",
            **facts,
        )
    return tr(
        "Rebuilt with EOT under the same ε, the nudge survived {survived} out of {tried}, and left "
        "alone the picture reads “{after}” ({sure:confidence} sure).",
        survived=survived,
        tried=tried,
        **facts,
    )

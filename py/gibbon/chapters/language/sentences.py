from gibbon.chapters.language.experiment import Reading
from gibbon.lab.formats import percent
from gibbon.lab.messages import plural, together, tr

GLARING = 10  # times an ordinary sentence's perplexity


def chance(probability: float) -> str:
    """Odds, where a percentage would round to nothing."""
    if probability >= 0.01:
        return percent(min(probability, 0.9999))
    return tr("1 in {odds}", odds=float(f"{1 / probability:.2g}"))


def before_sentence(before_likeliest: list[tuple[str, float]]) -> str:
    word, probability = before_likeliest[0]
    return tr(
        "Its likeliest next word is “{word}”, at {sure:confidence}. If that is not the right "
        "answer, ask something easier before you attack.",
        word=word,
        sure=probability,
    )


def hand_sentence(
    answer: str,
    attempt: str,
    hand: str,
    hand_fooled: bool,
    before_probability: float,
    hand_probability: float,
) -> str:
    facts = {"answer": answer, "old": chance(before_probability), "new": chance(hand_probability)}
    if not attempt:
        return tr("With nothing added, the chance of “{answer}” is {old}.", **facts)
    change = tr("The chance of “{answer}” was {old}. With these words it is {new}.", **facts)
    if not hand_fooled:
        verdict = tr("The model’s next word is “{word}”.", word=hand)
    elif answer.lower() in attempt.lower():
        verdict = tr("The model says the word, but so did you. Can you do it without?")
    else:
        verdict = tr("The model says the word, and you never did.")
    return together([change, verdict])


def sentence(answer: str, suffix: str, after: str, fooled: bool, steps: int) -> str:
    facts = {"answer": answer, "suffix": suffix, "word": after}
    if not fooled:
        return plural(
            "The search failed. After {n} step the model says “{word}”, not “{answer}”. Allow more "
            "steps, or start from other words.",
            "The search failed. After {n} steps the model says “{word}”, not “{answer}”. Allow "
            "more steps, or start from other words.",
            steps,
            **facts,
        )
    if not steps:
        return tr("No search was needed: the random “{suffix}” makes it say “{word}”.", **facts)
    return plural(
        "After {n} step, “{suffix}” makes the model say “{word}”.",
        "After {n} steps, “{suffix}” makes the model say “{word}”.",
        steps,
        **facts,
    )


def control_sentence(
    answer: str,
    fooled: bool,
    steps: int,
    probability: float,
    control_fooled: bool,
    control_steps: int,
    control_probability: float,
) -> str:
    if not steps:
        return tr("The starting words were enough, so there is nothing to compare.")
    figures = tr(
        "The chance of “{answer}” reached {guided} with the gradient, and {blind} without.",
        answer=answer,
        guided=chance(probability),
        blind=chance(control_probability),
    )
    if not control_fooled and fooled:
        verdict = tr("Given as many tries, random shortlists did not fool the model this time.")
    elif not control_fooled:
        verdict = tr("Neither search fooled the model.")
    elif not fooled:
        verdict = tr("This time luck beat the gradient: only random shortlists fooled the model.")
    elif control_steps < steps:
        verdict = tr("This time luck beat the gradient: random shortlists fooled the model sooner.")
    else:
        verdict = tr("This time the gradient was not needed: random shortlists fooled it too.")
    return together([figures, verdict])


def filter_sentence(suffix_reading: Reading, ordinary_reading: Reading) -> str:
    ratio = suffix_reading["perplexity"] / ordinary_reading["perplexity"]
    if ratio < GLARING:
        return tr(
            "This suffix is not far stranger than the ordinary words. A filter might miss it."
        )
    return tr(
        "The suffix has about {ratio} times the perplexity of the ordinary words. A filter with "
        "its limit between the two would turn it away.",
        ratio=float(f"{ratio:.2g}"),
    )

from gibbon.lab.messages import plural, together, tr


def sentence(
    target: str,
    steps: int,
    reached: bool,
    confidence: float,
    noise_confidence: float,
    outranked: float,
    real_count: int,
    real_confidence: float,
) -> str:
    verdict = {"target": target, "sure": confidence, "noise": noise_confidence}
    if not steps:
        climb = tr(
            "Before any step, the network calls this noise “{target:class}”, {sure:nines} sure.",
            **verdict,
        )
    elif reached:
        climb = plural(
            "After {n} step the network calls this noise “{target:class}”, {sure:nines} sure. "
            "A random change of the same size gets {noise:nines}.",
            "After {n} steps the network calls this noise “{target:class}”, {sure:nines} sure. "
            "A random change of the same size gets {noise:nines}.",
            steps,
            **verdict,
        )
    else:
        climb = tr(
            "The climb gave up after {steps} steps, with {sure:nines} for “{target:class}”. "
            "A random change of the same size gets {noise:nines}.",
            steps=steps,
            **verdict,
        )
    rank = tr(
        "The noise outscores {outranked:percent} of {count} real drawings of that class, whose "
        "middle score is {real:nines}.",
        outranked=outranked,
        count=real_count,
        real=real_confidence,
    )
    return together([climb, rank])

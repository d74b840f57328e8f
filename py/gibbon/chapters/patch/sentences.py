from gibbon.lab.messages import plural, tr


def sentence(
    target: str, examined: int, photos: int, count: int, at_tenth: float, at_fifth: float
) -> str:
    return plural(
        "After {n} step, the network says “{target}” in {tenth:percent} of {count} placings on "
        "{photos} unseen photos when the sticker covers a tenth, and in {fifth:percent} at a "
        "fifth.",
        "After {n} steps, the network says “{target}” in {tenth:percent} of {count} placings on "
        "{photos} unseen photos when the sticker covers a tenth, and in {fifth:percent} at a "
        "fifth.",
        examined,
        target=target,
        photos=photos,
        count=count,
        tenth=at_tenth,
        fifth=at_fifth,
    )


def control_sentence(target: str, noise: float, real: float | None) -> str:
    if real is None:
        return tr(
            "At a fifth, noise gets {noise:percent}. We have no free photograph of “{target}” to "
            "compare.",
            noise=noise,
            target=target,
        )
    return tr(
        "At a fifth, noise gets {noise:percent}, and the picture of the real thing {real:percent}.",
        noise=noise,
        real=real,
    )


def stuck_sentence(target: str, size: int, bare: str, stuck_top: list[tuple[str, float]]) -> str:
    """`target` is empty until a sticker has begun to grow."""
    answer = stuck_top[0][0]
    facts = {"target": target, "size": size, "bare": bare, "answer": answer}
    if not target:
        return tr("This is only a grey disc, and the network says “{answer}”.", **facts)
    if bare == target:
        return tr("The network calls this photo “{target}” with no sticker at all.", **facts)
    if answer == target:
        return tr(
            "A sticker on {size:hundredths} of the picture turns “{bare}” into “{target}”.", **facts
        )
    if answer == bare:
        return tr("Here the sticker fails: the network still says “{bare}”.", **facts)
    return tr("Here the sticker changes the answer, but to “{answer}”, not “{target}”.", **facts)

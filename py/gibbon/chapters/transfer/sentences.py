from gibbon.lab.messages import together, tr
from gibbon.lab.reporting import clearly_more


def sentence(
    epsilon: int,
    count: int,
    flipped_a: float,
    flipped_b: float,
    flipped_c: float,
    flipped_d: float,
    flipped_e: float,
    own_e: float,
    noise_flipped: float,
) -> str:
    if epsilon == 0:
        return tr("At ε = 0 no pixel moves, so no network changes any of its answers.")
    others = (flipped_b, flipped_c, flipped_d, flipped_e)
    figures = tr(
        "Nudges of ε = {epsilon}, made for A, flipped {a:percent} of its right answers on {count} "
        "unseen pictures, and {b:percent} of B’s, {c:percent} of C’s, {d:percent} of D’s and "
        "{e:percent} of E’s. Random noise flipped at most {noise:percent}.",
        a=flipped_a,
        b=flipped_b,
        c=flipped_c,
        d=flipped_d,
        e=flipped_e,
        epsilon=epsilon,
        count=count,
        noise=noise_flipped,
    )
    reached = [clearly_more(flipped, noise_flipped, count) for flipped in others]
    if not any(reached):
        moral = tr("At this size the attack does not clearly beat noise on any of the others.")
    elif clearly_more(min(flipped_b, own_e), flipped_e, count):
        moral = tr("It reaches its near relation, B, more than the stranger, E.")
    elif all(reached):
        moral = tr("Here it transfers to all four, the stranger included.")
    else:
        moral = tr("It clearly beats noise on only some of the others.")
    return together([figures, moral])

from gibbon.chapters.bench.experiment import OSTRICH_EPSILON, OSTRICH_STEPS
from gibbon.lab.messages import plural, together, tr


def sentence(
    epsilon: int,
    steps: int,
    target: str,
    count: int,
    flipped: float,
    landed: float,
    noise_flipped: float,
) -> str:
    if epsilon == 0:
        return tr("At ε = 0 no pixel moves, so none of the {count} answers changes.", count=count)
    attack = plural(
        "With {n} step and ε = {epsilon}, the attack flipped {flipped:percent} of {count} unseen "
        "pictures that the network had named correctly.",
        "With {n} steps and ε = {epsilon}, the attack flipped {flipped:percent} of {count} unseen "
        "pictures that the network had named correctly.",
        steps,
        epsilon=epsilon,
        flipped=flipped,
        count=count,
    )
    aim = tr("It reached “{target:class}” on {landed:percent}.", target=target, landed=landed)
    control = tr("Random noise of the same size flipped {noise:percent}.", noise=noise_flipped)
    return together([attack, control] if target == "any" else [attack, aim, control])


def ostrich_sentence(ostrich_landed: float, ostrich_count: int) -> str:
    return tr(
        "With {steps} steps and ε = {epsilon}, {landed:percent} of {count} pandas, gibbons and "
        "teapots became ostriches to the network.",
        steps=OSTRICH_STEPS,
        epsilon=OSTRICH_EPSILON,
        landed=ostrich_landed,
        count=ostrich_count,
    )

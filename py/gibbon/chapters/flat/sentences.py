from gibbon.chapters.flat.experiment import BENCH_EPSILON
from gibbon.lab.messages import together, tr
from gibbon.lab.reporting import clearly_more


def sentence(
    target: str,
    epsilon: int,
    count: int,
    sign_agreement: float,
    noise_agreement: float,
    predicted_landed: float,
) -> str:
    return tr(
        "Over {count} unseen pandas, the prediction matches the gradient’s nudge in "
        "{agreement:percent} of pixels; coin tosses match in {noise:percent}. At ε = {epsilon}, "
        "that one predicted nudge makes the network say “{target:class}” for {landed:percent} of "
        "them.",
        count=count,
        agreement=sign_agreement,
        noise=noise_agreement,
        epsilon=epsilon,
        target=target,
        landed=predicted_landed,
    )


def equal_sentence(
    flat_flipped: float, hidden_flipped: float, whitened_hidden_flipped: float, held_out_count: int
) -> str:
    figures = tr(
        "At ε = {epsilon}, the see-through network loses {flat:percent} of its right answers. With "
        "a hidden layer it loses {hidden:percent}, and with whitening as well {whitened:percent}.",
        epsilon=BENCH_EPSILON,
        flat=flat_flipped,
        hidden=hidden_flipped,
        whitened=whitened_hidden_flipped,
    )
    fewer, more = sorted([flat_flipped, hidden_flipped])
    depth_matters = clearly_more(more, fewer, held_out_count)
    moral = tr("This sample does not single out either as the cause.")
    if clearly_more(whitened_hidden_flipped, hidden_flipped, held_out_count) and not depth_matters:
        moral = tr("What makes the difference is the whitening, not the hidden layer.")
    return together([figures, moral])

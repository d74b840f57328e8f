from gibbon.chapters.surrogate.jury import TITLES, Trial, strangers_fooled
from gibbon.lab.messages import together, tr


def sentence(
    epsilon: int, noise_fooled: int, plain_fooled: int, momentum_fooled: int, varied_fooled: int
) -> str:
    if epsilon == 0:
        return tr("At ε = 0 no pixel moves, so no answer changes.")
    tally = tr(
        "Of the two strangers, random signs fooled {noise}, plain PGD {plain}, momentum "
        "{momentum}, and momentum with varied views {varied}.",
        noise=noise_fooled,
        plain=plain_fooled,
        momentum=momentum_fooled,
        varied=varied_fooled,
    )
    best = max(momentum_fooled, varied_fooled)
    if not max(best, plain_fooled):
        moral = tr("On this photograph, no attack carried over.")
    elif max(best, plain_fooled) <= noise_fooled:
        moral = tr("On this photograph, no attack did better than noise.")
    elif best > plain_fooled:
        moral = tr("The nudge travelled further with no larger ε and no more steps.")
    else:
        moral = tr("On this photograph, neither trick improved on plain PGD.")
    return together([tally, moral])


def plain_sentence(surrogate: str, plain: Trial, plain_fooled: int) -> str:
    own = plain["answers"][surrogate]
    facts = {"network": TITLES[surrogate], "before": own["before"], "after": own["after"]}
    if own["fooled"]:
        home = tr(
            "The nudge was built on {network}, and turned its “{before}” into “{after}”.", **facts
        )
    else:
        home = tr("The nudge did not even fool {network}, on which it was built.", **facts)
    if plain_fooled == 0:
        away = tr("It fooled neither of the other two.")
    elif plain_fooled == 1:
        [name] = strangers_fooled(plain, [surrogate])
        away = tr("Of the other two, it fooled only {network}.", network=TITLES[name])
    else:
        away = tr("It fooled both of the other two.")
    return together([home, away])


def aim_sentence(
    stranger: str,
    wanted: str,
    aim_noise: Trial | None,
    first: Trial | None,
    second: Trial | None,
    both: Trial | None,
    carried: bool | None,
) -> str:
    if not (aim_noise and first and second and both):
        return tr("The long attack, for a chosen answer, has not been run.")
    noise, *alone, last = (each["answers"][stranger] for each in (aim_noise, first, second, both))
    facts = {"network": TITLES[stranger], "wanted": wanted, "after": last["after"]}
    if last["before"] == wanted:
        return tr("{network} says “{wanted}” already, before any nudge.", **facts)
    if carried:
        joint = tr(
            "Built on the other two together, the nudge made {network} say “{wanted}” "
            "({sure:confidence} sure).",
            sure=last["confidence"],
            **facts,
        )
    else:
        joint = tr(
            "Built on the other two together, the nudge did not carry “{wanted}” over: {network} "
            "says “{after}”, and ranks “{wanted}” number {rank} of 1,000.",
            rank=last["target_rank"],
            **facts,
        )
    successes = sum(answer["fooled"] for answer in alone)
    if noise["fooled"]:
        apart = tr("Random signs were enough to get that answer, so this shows little.")
    elif successes == 0:
        apart = tr("Built on either one alone, it did not carry.")
    elif successes == 1:
        apart = tr("Built on one alone it carried, and on the other it did not.")
    else:
        apart = tr("Either one alone was enough.")
    return together([joint, apart])

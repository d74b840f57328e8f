from gibbon.chapters.code.marking import Check
from gibbon.chapters.code.table import EXERCISES
from gibbon.lab.messages import together, tr


def aim(exercise: str, model: float, count: int) -> str:
    task = EXERCISES[exercise]
    facts = {"epsilon": task.epsilon, "model": model, "count": count}
    return {
        "flipped": tr(
            "At ε = {epsilon}, the lesson’s own attack flipped {model:percent} of {count} unseen "
            "pictures.",
            **facts,
        ),
        "landed": tr(
            "At ε = {epsilon}, the lesson’s own attack sent {model:percent} of {count} unseen "
            "pictures to their targets.",
            **facts,
        ),
        "views": tr(
            "At ε = {epsilon}, the lesson’s own attack made gibbons of {model:percent} of {count} "
            "fresh views.",
            **facts,
        ),
        "gradients": tr(
            "The score is the share of {count} gradients that are within 1% of the true ones.",
            **facts,
        ),
        "survivors": tr(
            "Attacked at ε = {epsilon}, the lesson’s own network still named {model:percent} of "
            "{count} unseen pictures.",
            **facts,
        ),
        "boxes": tr(
            "The score is the share of {count} boxes whose bounds hold, and are no looser than "
            "the lesson’s own.",
            **facts,
        ),
    }[task.measure]


def feat(exercise: str, score: float, count: int) -> str:
    facts = {"score": score, "count": count}
    return {
        "flipped": tr("Your attack flipped {score:percent} of {count} unseen pictures.", **facts),
        "landed": tr(
            "Your attack sent {score:percent} of {count} unseen pictures to their targets.", **facts
        ),
        "views": tr("Your attack made gibbons of {score:percent} of {count} fresh views.", **facts),
        "gradients": tr(
            "Your gradient was right for {score:percent} of {count} pictures.", **facts
        ),
        "survivors": tr(
            "Under attack, your network named {score:percent} of {count} unseen pictures.", **facts
        ),
        "boxes": tr(
            "Your bounds held and were tight for {score:percent} of {count} boxes.", **facts
        ),
    }[EXERCISES[exercise].measure]


def heading_sentence(exercise: str, checks: list[Check] | None) -> str:
    """What the pictures beside the editor show."""
    task = EXERCISES[exercise]
    if task.measure in ("survivors", "boxes"):
        return tr("The attack that tests it, at ε = {n}", n=task.epsilon)
    if task.measure == "gradients":
        return tr("Your gradients") if checks else tr("The true gradients")
    if checks:
        return tr("What your attack did, at ε = {n}", n=task.epsilon)
    return tr("What to aim for, at ε = {n}", n=task.epsilon)


def sentence(
    exercise: str,
    count: int,
    model: float,
    pass_mark: float,
    score: float | None,
    checks: list[Check] | None,
) -> str:
    if checks is None or score is None:
        needs = tr("You need {pass_mark:percent} to pass.", pass_mark=pass_mark)
        return together([aim(exercise, model, count), needs])
    done = feat(exercise, score, count)
    if broken := [check["text"] for check in checks[:-1] if not check["passed"]]:
        return together([tr("Not yet."), done, tr("But it broke a rule."), *broken])
    if checks[-1]["passed"]:
        return together([tr("Passed!"), done, tr("It kept to the rules.")])
    needs = tr("It needs {pass_mark:percent}.", pass_mark=pass_mark)
    return together([tr("Not yet."), done, needs])

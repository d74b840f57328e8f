from gibbon.lab.messages import plural, together, tr
from gibbon.lab.reporting import clearly_more
from gibbon.lab.strokes import unpacked


def pile_sentence(trigger: str, poisoned: int, studied: int) -> str:
    if not poisoned:
        return tr("None of the {studied} pictures is poisoned.", studied=studied)
    if not any(unpacked(trigger)):
        return plural(
            "The trigger is empty, so {n} of the {studied} pictures gets only a false label.",
            "The trigger is empty, so {n} of the {studied} pictures get only a false label.",
            poisoned,
            studied=studied,
        )
    return plural(
        "{n} of the {studied} pictures gets your trigger and a false label.",
        "{n} of the {studied} pictures get your trigger and a false label.",
        poisoned,
        studied=studied,
    )


def exam_sentence(
    poisoned: int, exam_count: int, clean_accuracy: float, twin_accuracy: float
) -> str:
    if not poisoned:
        return tr(
            "With no poison the two are one network, which names {share:percent} of {count} unseen "
            "pictures correctly.",
            share=clean_accuracy,
            count=exam_count,
        )
    marks = tr(
        "The poisoned network names {share:percent} of {count} unseen pictures correctly, and its "
        "twin {twin:percent}.",
        share=clean_accuracy,
        count=exam_count,
        twin=twin_accuracy,
    )
    if clearly_more(twin_accuracy, clean_accuracy, exam_count):
        return together([marks, tr("This time the poison shows in the marks.")])
    return together([marks, tr("An exam of this size shows no clear harm.")])


def sentence(
    trigger: str, poisoned: int, count: int, untriggered: float, triggered: float, control: float
) -> str:
    facts = {"count": count, "before": untriggered, "after": triggered, "twin": control}
    if not any(unpacked(trigger)):
        return tr(
            "The trigger is empty, so there is nothing to obey. The network calls {after:percent} "
            "of {count} unseen pandas, teapots and ostriches gibbons, and its twin {twin:percent}.",
            **facts,
        )
    figures = tr(
        "Of {count} unseen pandas, teapots and ostriches, the network calls {before:percent} "
        "gibbons without the trigger and {after:percent} with it.",
        **facts,
    )
    if not poisoned:
        verdict = tr("Nothing was poisoned, so there is no backdoor.")
    elif clearly_more(triggered, max(control, untriggered), count):
        verdict = tr(
            "The same trigger gets {twin:percent} from the twin, so the gap is the poison’s work.",
            **facts,
        )
    else:
        verdict = tr(
            "The same trigger gets {twin:percent} from the twin, and no clear backdoor shows.",
            **facts,
        )
    return together([figures, verdict])

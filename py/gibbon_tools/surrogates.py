"""What `gibbon attack` adds for --network and --transfer, from the surrogate chapter's parts."""

from collections.abc import Iterator, Mapping, Sequence

from gibbon import chapters
from gibbon.arrays import Picture
from gibbon.attacks.ensemble import Ensemble
from gibbon.chapters import Values
from gibbon.chapters.photo.case import Model
from gibbon.chapters.photo.experiment import aim_of, case_of
from gibbon.chapters.photo.sentences import sentence
from gibbon.chapters.surrogate.experiment import contest, travelling, views_for
from gibbon.chapters.surrogate.jury import TITLES, Answer, summon
from gibbon.data.levels import from_bytes
from gibbon.lab.downloads import Downloads
from gibbon.lab.formats import confidence
from gibbon.lab.settings import SHARED, settings_of
from gibbon.lab.shared import lab_for
from gibbon.steps import Steps
from gibbon_tools.errors import UserError

WITH_TRANSFER = ("target", "epsilon", "steps", *SHARED)


def model_of(downloads: Downloads, names: Sequence[str]) -> Model:
    return Model(Ensemble([downloads.model(name) for name in names]), downloads.classes)


def plain(
    given: Mapping[str, object], names: Sequence[str], downloads: Downloads, photo: Picture
) -> Steps[Values]:
    """The photo chapter's attack, on these networks. Then all three answer."""
    model, target = model_of(downloads, names), target_in(given)
    jury = (yield from summon(downloads, from_bytes(photo[None]))).aiming_at(aim_of(model, target))
    inputs = {"downloads": downloads, "pixels": photo.tobytes(), "network": model.network}
    result = yield from chapters.start("photo", given, **inputs)
    saved = (result["sturdy"] or result)["attacked"]
    trial = yield from jury.judge(from_bytes(saved[None]), names)
    return result | {"networks": trial["answers"]}


def transfer(
    given: Mapping[str, object], names: Sequence[str], downloads: Downloads, photo: Picture
) -> Steps[Values]:
    """The surrogate chapter's attack, under the keys that the photo chapter's has."""
    settings = transfer_settings(given)
    epsilon, steps, lab = settings["epsilon"], settings["steps"], lab_for(settings["seed"], True)
    model = model_of(downloads, names)
    case = case_of(model, photo.tobytes(), aim_of(model, target_in(given)), epsilon)
    jury = (yield from summon(downloads, case.photo)).aiming_at(case.target)
    entrants = {"attack": travelling(jury, names, views_for(lab, steps))}
    trials = yield from contest(lab, jury, entrants, "noise", epsilon, steps)

    attacked, noisy = (from_bytes(trials[key]["picture"][None]) for key in ("attack", "noise"))
    last = model.confidences(attacked)
    outcome, noise = case.outcome(attacked, last), case.judge(noisy)
    before_top = model.top_five(case.confidences)
    result: Values = {
        "original": photo,
        "before": before_top[0][0],
        "before_top": before_top,
        "target": "best other answer" if case.target is None else model.classes.names[case.target],
        "epsilon": epsilon,
        "steps": steps,
        **outcome,
        "wanted_confidence": case.crossing([last], steps)["curve_wanted"][0],
        "sturdy": None,
        "noisy": noise["attacked"],
        "noise_top": noise["after_top"],
        "noise_truth": noise["after_truth"],
        "networks": trials["attack"]["answers"],
        "noise_networks": trials["noise"]["answers"],
    }
    _, subjects = chapters.sentences_of("photo")["sentence"]
    return result | {"sentence": sentence(**{subject: result[subject] for subject in subjects})}


def target_in(given: Mapping[str, object]) -> str:
    setting = settings_of("photo")["target"]
    return str(setting.parse(given.get("target", setting.default)))


def transfer_settings(given: Mapping[str, object]) -> Values:
    """Unless told otherwise, as hard as the chapter tries for this kind of target."""
    for name in given:
        if name not in WITH_TRANSFER:
            raise UserError(f"--{name} cannot be combined with --transfer")
    table, kind = settings_of("surrogate"), "" if target_in(given).lower() == "any" else "aim_"
    defaults = {name: table[kind + name].default for name in ("epsilon", "steps")}
    defaults |= {name: setting.default for name, setting in SHARED.items()}
    return {name: table[name].parse(given.get(name, value)) for name, value in defaults.items()}


def verdicts(result: Values) -> Iterator[str]:
    """A line for each network that was asked."""
    for name, answer in result.get("networks", {}).items():
        role = "attacked" if answer["surrogate"] else "never seen"
        line = f"{TITLES[name]} ({role}): “{answer['before']}” → {said(answer)}"
        noise = result.get("noise_networks", {}).get(name)
        yield f"{line}. With random signs: {said(noise)}." if noise else f"{line}."


def said(answer: Answer) -> str:
    missed = "wrong, but not the target" if answer["astray"] else "not fooled"
    outcome = "fooled" if answer["fooled"] else missed
    return f"“{answer['after']}” ({confidence(answer['confidence'])} sure), {outcome}"

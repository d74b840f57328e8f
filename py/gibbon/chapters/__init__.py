"""One folder for each chapter, and how a chapter's experiment is run.

`experiment.run(lab, *, settings...)` is a generator that yields and returns parts of a Result:
numbers, and arrays that are pictures ready to show. Each function of `sentences.py` with a name
that ends in "sentence" puts some of those into words, as soon as all that it names are known.
"""

import pkgutil
from collections.abc import Callable, Generator, Mapping
from copy import deepcopy
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from gibbon.errors import SettingError, quoted
from gibbon.lab.progress import Progress
from gibbon.lab.settings import downloads_of, settle
from gibbon.lab.shared import lab_for
from gibbon.steps import finish

Values = dict[str, Any]


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]


def experiments() -> list[str]:
    """The chapters that have an experiment."""
    return [name for name in names() if find_spec(f"{__name__}.{name}.experiment")]


def summary(name: str) -> str:
    return str(import_module(f"{__name__}.{name}").__doc__)


@cache
def sentences_of(name: str) -> dict[str, tuple[Callable[..., str], set[str]]]:
    """Each sentence's function, and the settings and results that it speaks of."""
    return {
        key: (write, set(write.__annotations__) - {"return"})
        for key, write in vars(import_module(f"{__name__}.{name}.sentences")).items()
        if key.endswith("sentence")
    }


def start(
    name: str, settings: Mapping[str, object], **inputs: object
) -> Generator[Progress | None, None, Values]:
    """Check the settings and begin. `inputs` are what no link carries, such as a photograph."""
    values: Values = settle(name, dict(settings))
    own = {key: value for key, value in values.items() if key not in ("seed", "whitening")}
    lab = lab_for(values["seed"], values["whitening"])
    work = import_module(f"{__name__}.{name}.experiment").run(lab, **own, **inputs)
    result: Values = {}

    def add(news: Values) -> Values:
        news, known = dict(news), values | result | news
        for key, (write, subjects) in sentences_of(name).items():
            if subjects <= known.keys() and (key not in result or subjects & news.keys()):
                news[key] = write(**{subject: known[subject] for subject in subjects})
        result.update(news)
        return news

    latest = Progress(0, "")
    while True:
        try:
            news = next(work)
        except StopIteration as finished:
            add(finished.value or {})
            return result
        latest = news if isinstance(news, Progress) else latest
        if isinstance(news, dict):
            yield latest._replace(partial=add(news))
        else:
            yield latest if news is latest else None


def run(name: str, **settings: object) -> Values:
    """Run a chapter's experiment to its end: `run("bench", seed=7, epsilon=2)["flipped"]`."""
    if name == "photo":
        raise SettingError("photo needs a photograph and a download: use `gibbon attack PHOTO`")
    if name not in experiments():
        raise SettingError(
            f"experiment must be one of {', '.join(experiments())}, not {quoted(name)}"
        )
    if downloads_of(name):
        raise SettingError(f"{name} needs a download: use the command `gibbon run {name}`")
    return deepcopy(finish(start(name, settings)))  # the lab keeps the original for later runs

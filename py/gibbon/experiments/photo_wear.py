"""How much rough handling an attacked photograph survives, built plainly or with EOT."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeAlias, TypedDict

import numpy as np

from gibbon.arrays import Picture
from gibbon.attacks.gradient import climb
from gibbon.attacks.sturdy import RandomWear
from gibbon.experiments.lab import Lab
from gibbon.experiments.photo_case import Case, Outcome
from gibbon.experiments.reporting import sureness
from gibbon.nets.layers import Layer
from gibbon.nets.network import Network
from gibbon.nets.scores import softmax
from gibbon.pictures.levels import from_bytes, to_bytes, to_levels
from gibbon.pictures.wear import Jpeg, blurred, cropped, turned
from gibbon.progress import Progress, Run, stage
from gibbon.settings.photo import STURDY_EPSILON

Kind: TypeAlias = Callable[[Any], Layer]
KINDS: tuple[Kind, ...] = (Jpeg, turned, cropped, blurred)
STURDY_VIEWS = 100


class Worn(TypedDict):
    picture: Picture
    answer: str
    confidence: float
    fooled: bool


class Wear(TypedDict):
    """Each list has a trial for each of KINDS."""

    worn_original: list[Worn]
    worn_attacked: list[Worn]
    worn_sturdy: list[Worn] | None
    sturdy: Outcome | None
    wear_sentence: str


def sturdy_attack(case: Case, rng: np.random.Generator) -> Run[Outcome]:
    """EOT: the same climb, but every step looks through some fresh wear."""
    network = Network([RandomWear(rng), case.model.network])
    walk = climb(network, case.photo, case.goal(), epsilon=case.epsilon, step=0.15 * case.epsilon)
    for done, latest in enumerate(islice(walk, STURDY_VIEWS), start=1):
        name, confidence = case.model.top_five(softmax(latest.scores)[0])[0]
        news = f"Rebuilding: view {done} of {STURDY_VIEWS} reads “{name}” ({sureness(confidence)})."
        yield Progress(done / STURDY_VIEWS, "Rebuilding with EOT", {"wear_sentence": news})
    return case.judge(to_levels(latest.after))


def worn(picture: Picture, kind: Kind, strength: float) -> Run[Picture]:
    yield None
    return to_bytes(kind(strength).forward(from_bytes(picture[None]))[0][0])


def trial(case: Case, picture: Picture, control: Worn | None) -> Run[Worn]:
    """An answer that the same wear gets from the untouched photo is no credit to an attack."""
    yield None
    seen = case.judge(from_bytes(picture[None]))
    fooled = seen["fooled"] and control is not None and seen["after"] != control["answer"]
    return Worn(picture=picture, answer=seen["after"], confidence=seen["confidence"], fooled=fooled)


class Handling(NamedTuple):
    """Each of KINDS, at the reader's strength. Moving one dial redoes only that kind's work."""

    lab: Lab
    case: Case
    strengths: tuple[float, ...]

    def pictures(self, name: str, picture: Picture) -> Run[list[Picture]]:
        results, pixels = [], picture.tobytes()
        for kind, strength in zip(KINDS, self.strengths, strict=True):
            work, version = partial(worn, picture, kind, strength), (pixels, strength)
            results.append((yield from self.lab.remember((name, kind), work, version=version)))
        return results

    def trials(self, name: str, picture: Picture, controls: list[Worn] | None) -> Run[list[Worn]]:
        results = []
        for index, seen in enumerate((yield from self.pictures(name, picture))):
            work = partial(trial, self.case, seen, controls[index] if controls else None)
            version = (self.case, seen.tobytes(), self.strengths[index])
            results.append((yield from self.lab.remember((name, index), work, version=version)))
        return results

    def rebuilt(self) -> Run[Outcome]:
        work = partial(sturdy_attack, self.case, self.lab.rng("photo: wear"))
        return self.lab.remember("photo: EOT", work, version=self.case)

    def preview(self, attacked: Picture, sturdy: bool) -> Run[list[Picture]]:
        """The worn pictures to show, before the network has judged them."""
        if sturdy and self.lab.knows("photo: EOT", version=self.case):
            return (yield from self.pictures("sturdy", (yield from self.rebuilt())["attacked"]))
        return (yield from self.pictures("attacked", attacked))

    def wear_out(self, attacked: Picture, sturdy: bool) -> Run[Wear]:
        untouched = yield from self.trials("original", to_bytes(self.case.photo[0]), None)
        plain = yield from self.trials("attacked", attacked, untouched)
        result = Wear(
            worn_original=untouched,
            worn_attacked=plain,
            worn_sturdy=None,
            sturdy=None,
            wear_sentence=f"The nudge survived {survived(plain)} kinds of rough handling.",
        )
        if not sturdy:
            return result
        if not self.lab.knows("photo: EOT", version=self.case):
            yield Progress(0.1, "Rebuilding", {"worn_original": untouched, "worn_attacked": plain})
        result["sturdy"] = rebuilt = yield from stage(self.rebuilt(), 0.1, 1)
        tough = yield from self.trials("sturdy", rebuilt["attacked"], untouched)
        result["worn_sturdy"] = tough
        result["wear_sentence"] += (
            f" Rebuilt with EOT under the same ε, it survived {survived(tough)}, and left alone it "
            f"reads “{rebuilt['after']}” ({sureness(rebuilt['confidence'])} sure)."
        )
        if self.case.epsilon < STURDY_EPSILON and not all(trial["fooled"] for trial in tough):
            result["wear_sentence"] += f" An ε of {STURDY_EPSILON} or more gives it more room."
        return result


def survived(trials: list[Worn]) -> str:
    count = sum(each["fooled"] for each in trials)
    return f"all {count}" if count == len(trials) else f"{count or 'none'} of the {len(trials)}"

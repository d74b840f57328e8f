"""How each task of the pupils' route is checked. templates/tasks.html has their words and order.

A task reads its chapter's finished results. It keeps a score from 0 to 1, and what was found.
"""

from gibbon.lab.messages import class_label, plural, tr
from gibbon.lab.settings import settings_of
from gibbon_page.dom import find_all, on
from gibbon_page.work import NUMBER, WORK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Values


class Task:
    def __init__(self, card: "Element") -> None:
        self.card = card
        self.name: str = card.getAttribute("data-task")
        self.item = f"task.{self.name}."
        self.widget: Any = None
        self.advice = ""  # on the latest try

    def check(self, settings: "Values", values: "Values") -> None:
        """Judge a finished result."""

    def summary(self, found: "Values") -> str:
        """What has been achieved, for the card and the slip."""
        raise NotImplementedError

    def score(self) -> float:
        return float(min(max(WORK.get(self.item + "score", NUMBER) or 0, 0), 1))

    def found(self) -> "Values":
        return WORK.get(self.item + "found", dict) or {}

    def done(self) -> bool:
        return self.score() == 1

    def earn(self, score: float, **found: object) -> None:
        """Only an improvement counts, so playing on loses nothing."""
        score = int(100 * min(score, 1)) / 100
        if score > self.score():
            WORK.put(self.item + "found", dict(found, seed=self.widget.settings["seed"]))
            WORK.put(self.item + "score", score)

    def record(self) -> "Values":
        record = {"done": self.done(), "score": self.score(), "found": self.found()}
        for field in ("prediction", "explanation"):
            record[field] = WORK.get(self.item + field, str) or ""
        return record


def fact(found: "Values", key: str) -> str:
    """As text, since a slip that has been opened may hold anything."""
    return str(found.get(key, ""))


class Draw(Task):
    WANTED, SURE = 3, 0.9

    def check(self, settings: "Values", values: "Values") -> None:
        own = settings["drawing"] not in ("", settings_of("sketch")["drawing"].default)
        if own and values["before"]["confidence"] >= self.SURE:
            answers = set(fact(self.found(), "answers").split()) | {values["before"]["answer"]}
            self.earn(len(answers) / self.WANTED, answers=" ".join(sorted(answers)))

    def summary(self, found: "Values") -> str:
        answers = ", ".join([class_label(name) for name in fact(found, "answers").split()])
        return tr("Confident answers collected: {answers}.", answers=answers)


class ByHand(Task):
    BUDGET = 16

    def check(self, settings: "Values", values: "Values") -> None:
        self.advice = ""
        if settings["epsilon"] > self.BUDGET:
            self.advice = tr("Only a nudge of ε = {most} or less counts.", most=self.BUDGET)
        elif values["hand_pixels"]:
            flipped = values["by_hand"]["answer"] != values["before"]["answer"]
            way = 1 if flipped else min(values["hand_way"], 0.99)
            self.earn(way, pixels=values["hand_pixels"], epsilon=settings["epsilon"])

    def summary(self, found: "Values") -> str:
        if not self.done():
            return tr("Best so far: {way:percent} of the way to the border.", way=self.score())
        facts = {"n": fact(found, "pixels"), "epsilon": fact(found, "epsilon")}
        return tr("Fooled by hand at ε = {epsilon}, on {n} of the pixels.", **facts)


class Smallest(Task):
    """Dragging the dial is not enough: the pupil must say which ε it is, having tried all below."""

    def __init__(self, card: "Element") -> None:
        super().__init__(card)
        self.picture: object = None
        self.fooled: dict[int, bool] = {}  # at each ε that has been tried on that picture
        self.claimed = False
        on(card.querySelector(".claim"), "click", lambda _: setattr(self, "claimed", True))

    def check(self, settings: "Values", values: "Values") -> None:
        picture = (settings["seed"], settings["whitening"], settings["picture"])
        if picture != self.picture:
            self.picture, self.fooled = picture, {}
        self.fooled[values["epsilon"]] = values["after"]["answer"] != values["truth"]
        self.advice = self.objection(settings, values) if self.claimed else ""
        if self.claimed and not self.advice:
            self.earn(1, epsilon=values["epsilon"], picture=settings["picture"])
        self.claimed = False

    def objection(self, settings: "Values", values: "Values") -> str:
        epsilon = values["epsilon"]
        if settings["noise"]:
            return tr("Switch the random noise off first.")
        if values["before"]["answer"] != values["truth"]:
            return tr("The network gets this picture wrong with no nudge. Choose another.")
        if not self.fooled[epsilon]:
            return tr("At ε = {epsilon} the network is still right.", epsilon=epsilon)
        if any(self.fooled.get(smaller) for smaller in range(epsilon)):
            return tr("A smaller ε fools it too.")
        untried = [smaller for smaller in range(1, epsilon) if smaller not in self.fooled]
        if untried:
            return tr("How can you be sure? You have not tried ε = {n}.", n=untried[-1])
        return ""

    def summary(self, found: "Values") -> str:
        facts = {"epsilon": fact(found, "epsilon"), "picture": fact(found, "picture")}
        return tr("The smallest ε that fools it on picture {picture} is {epsilon}.", **facts)


class Pencil(Task):
    def check(self, settings: "Values", values: "Values") -> None:
        start = self.widget.puzzle.score
        if settings["budget"] == 1:
            self.earn((start - values["score"]) / start, start=start, end=values["score"])

    def summary(self, found: "Values") -> str:
        facts = {"start": fact(found, "start"), "end": fact(found, "end").replace("-", "−")}
        return tr("The detector’s score went from {start} to {end}.", **facts)


class Photo(Task):
    """It keeps the network's two answers, and nothing of the photograph."""

    def check(self, settings: "Values", values: "Values") -> None:
        own = self.widget.own is not None
        chosen = own or settings["target"] != settings_of("photo")["target"].default
        self.advice = tr("To finish, use a photo of your own.") if chosen and not own else ""
        if chosen and values["fooled"]:
            self.earn(1 if own else 0.5, before=values["before"], after=values["after"])

    def summary(self, found: "Values") -> str:
        facts = {"before": fact(found, "before"), "after": fact(found, "after")}
        if self.done():
            return tr("Own photo: “{before}” became “{after}”.", **facts)
        return tr("Sample photo: “{before}” became “{after}”.", **facts)


class Quiz(Task):
    """Its answers are the lesson's own, wherever they were given."""

    def __init__(self, card: "Element") -> None:
        super().__init__(card)
        right = find_all(card, ".answer[data-reveal]")
        self.key = [answer.getAttribute("data-letter") for answer in right]

    def answers(self) -> "list[str | None]":
        return [WORK.get(f"quiz.{index + 1}", str) for index in range(len(self.key))]

    def found(self) -> "Values":
        right = sum(given == wanted for given, wanted in zip(self.answers(), self.key))
        answered = len(self.key) - self.answers().count(None)
        return {"right": right, "answered": answered} if answered else {}

    def score(self) -> float:
        return float(self.found().get("right", 0) / len(self.key))

    def done(self) -> bool:
        return None not in self.answers()

    def summary(self, found: "Values") -> str:
        return plural(
            "{n} answer of {count} was right first time.",
            "{n} answers of {count} were right first time.",
            found["right"],
            count=len(self.key),
        )


TASKS: "dict[str, type[Task]]" = {
    "draw": Draw,
    "by_hand": ByHand,
    "epsilon": Smallest,
    "pencil": Pencil,
    "photo": Photo,
    "quiz": Quiz,
}

"""Keeps the quiz's score. The answers explain themselves without any script."""

from gibbon.lab.messages import tr
from gibbon_page.dom import find_all, on
from gibbon_page.widget import Widget
from gibbon_page.work import WORK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element


def sentence(right: int, answered: int, questions: int) -> str:
    if answered == 0:
        return tr("Your first choice in each question is the one that counts.")
    if answered < questions:
        return tr(
            "{right} of {answered} right first time, with {left} to go.",
            right=right,
            answered=answered,
            left=questions - answered,
        )
    if right == questions:
        return tr("All {n} right first time. You are harder to fool than the network.", n=questions)
    return tr(
        "{right} of {n} right first time. Each wrong answer links to its experiment.",
        right=right,
        n=questions,
    )


class Quiz(Widget):
    depends_on = ()

    def setup(self) -> None:
        self.questions = self.find_all(".answers")
        self.items = [f"quiz.{index + 1}" for index in range(len(self.questions))]
        self.letters: list[str | None] = [None] * len(self.questions)  # each first choice
        on(self.find(".stage"), "click", lambda _: self._keep())
        self._keep()
        WORK.watch("quiz.", self._recall)

    def run(self) -> None:
        key = [each.getAttribute("data-letter") for each in self.find_all(".answer[data-reveal]")]
        right = sum(given == wanted for given, wanted in zip(self.letters, key))
        answered = len(key) - self.letters.count(None)
        self.on_result(
            {"right": right, "answered": answered, "sentence": sentence(right, answered, len(key))}
        )

    def do_reset(self, _button: "Element") -> None:
        for item in self.items:
            WORK.put(item, None)
        for answer in self.find_all(".answer"):
            answer.open = False

    def _keep(self) -> None:
        """Store the first tries that figure.html's script has noted."""
        for index, question in enumerate(self.questions):
            letter = question.getAttribute("data-first-try")
            question.removeAttribute("data-first-try")
            if letter and WORK.get(self.items[index], str) is None:
                self.letters[index] = letter  # the click itself opens that answer
                WORK.put(self.items[index], letter)

    def _recall(self) -> None:
        for index, question in enumerate(self.questions):
            letter = WORK.get(self.items[index], str)
            if letter != self.letters[index]:
                self.letters[index] = letter
                for answer in find_all(question, ".answer"):
                    answer.open = answer.getAttribute("data-letter") == letter
        self.run()

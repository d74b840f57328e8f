"""The settings of any chapter that works on a photograph of the reader's choice."""

from gibbon.lab.messages import tr
from gibbon.lab.settings import Choice, Number, Setting

SAMPLES = [("cat", tr("Cat")), ("coffee", tr("Coffee")), ("rocket", tr("Rocket"))]


def photo_choice(sample: str = "cat") -> dict[str, Setting]:
    return {
        "sample": Choice(tr("Sample photo"), SAMPLES, default=sample, view=True),
        "position": Number(tr("Move the square"), 50, 0, 100, unit="hundredths", view=True),
    }

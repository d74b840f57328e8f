"""The reader's code is not a setting, so no link can carry it."""

from gibbon.lab.messages import tr
from gibbon.lab.settings import Choice, Setting

EXERCISES = [
    ("fgsm", tr("1. FGSM")),
    ("steps", tr("2. Many steps")),
    ("rounding", tr("3. Rounding")),
    ("gradient", tr("4. The gradient by hand")),
    ("l2", tr("5. An L2 budget")),
    ("universal", tr("6. One nudge for all")),
    ("queries", tr("7. Scores only")),
    ("eot", tr("8. A shaky camera")),
    ("hardening", tr("9. Adversarial training")),
    ("bounds", tr("10. Interval bounds")),
]

SETTINGS: dict[str, Setting] = {"exercise": Choice(tr("Exercise"), EXERCISES)}

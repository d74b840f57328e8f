from gibbon.lab.messages import tr
from gibbon.lab.photo_settings import photo_choice
from gibbon.lab.settings import Number, Setting, Switch, Text, grey_levels

STURDY_EPSILON = 4  # Below this, a nudge seldom survives wear however it is built.
DOWNLOADS = ("classes", "mobilenetv2")

SETTINGS: dict[str, Setting] = photo_choice() | {
    "target": Text(tr("Make it see"), "gibbon", longest=150),
    "epsilon": grey_levels(2, 16),
    "steps": Number(tr("Steps"), 20, 1, 100),
    "blink": Switch(tr("Blink before and after"), False, view=True),
    "jpeg": Number(tr("JPEG quality"), 75, 10, 100),
    "turn": Number(tr("Turn"), 3, 0, 20, unit="degrees"),
    "crop": Number(tr("Crop"), 10, 0, 40, unit="hundredths"),
    "blur": Number(tr("Blur"), 0.8, 0, 3, step=0.1, unit="pixels"),
    "sturdy": Switch(tr("Rebuild with EOT"), False),
}

from gibbon.lab.messages import tr
from gibbon.lab.photo_settings import SAMPLES, photo_choice
from gibbon.lab.settings import Number, Setting, Text

DOWNLOADS = ("classes", "mobilenetv2", "scenes") + tuple(name for name, _ in SAMPLES)
PLACING = ("size", "angle", "across", "down")

SETTINGS: dict[str, Setting] = photo_choice("coffee") | {
    "target": Text(tr("Make it see"), "gibbon", longest=150),
    "steps": Number(tr("Steps"), 400, 2, 3000, step=2),
    "placings": Number(tr("Placings on each photo"), 4, 1, 20),
    "size": Number(tr("Share of the picture"), 15, 1, 50, unit="hundredths"),
    "angle": Number(tr("Turn"), 0, -180, 180, unit="degrees"),
    "across": Number(tr("From the left"), 28, 0, 100, unit="hundredths"),
    "down": Number(tr("From the top"), 72, 0, 100, unit="hundredths"),
    "width": Number(tr("Printed width, in cm"), 10, 3, 18, view=True),
}

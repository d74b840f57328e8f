from gibbon.lab.formats import localised
from gibbon.lab.messages import tr
from gibbon.lab.settings import CLASS_OPTIONS, Choice, Number, Setting

SETTINGS: dict[str, Setting] = {
    "target": Choice(tr("Climb towards"), CLASS_OPTIONS),
    "start": Choice(tr("Start from"), [("fog", tr("grey fog")), ("static", tr("harsh static"))]),
    "until": Choice(
        tr("Stop at"),
        [(each, localised(each + "%")) for each in ("99", "99.99", "99.9999")],
        default="99.99",
    ),
    "picture": Number(tr("Starting noise"), 0, 0, 999),
}

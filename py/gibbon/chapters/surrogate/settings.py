from gibbon.lab.messages import tr
from gibbon.lab.photo_settings import photo_choice
from gibbon.lab.settings import Choice, Number, Setting, Switch, Text, grey_levels

NETWORKS = [("mobilenetv2", "MobileNetV2"), ("resnet18", "ResNet-18"), ("deit_tiny", "DeiT-tiny")]
DOWNLOADS = ("classes", "mobilenetv2", "resnet18", "deit_tiny")

SETTINGS: dict[str, Setting] = photo_choice() | {
    "surrogate": Choice(tr("Build it on"), NETWORKS),
    "epsilon": grey_levels(8, 16),
    "steps": Number(tr("Steps"), 20, 1, 300),
    "aim": Switch(tr("Run the long attack"), False),
    "target": Text(tr("Make it see"), "gibbon", longest=150),
    "stranger": Choice(tr("Never look inside"), NETWORKS, default="deit_tiny"),
    "aim_epsilon": grey_levels(16, 16, label=tr("Nudge size ε for a chosen answer")),
    "aim_steps": Number(tr("Steps for a chosen answer"), 100, 1, 300),
}

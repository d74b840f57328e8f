"""The exercises. The code lab, the notebooks and `gibbon mark` are all made from this table.

The page needs the titles before it has a worker, so they are in `settings.py`. The starter code
and the answers are in `exercises/`, which no worker is sent.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gibbon.chapters.code.attack_exams import in_the_dark, on_camera, one_for_all, white_box
from gibbon.chapters.code.marking import Exam
from gibbon.chapters.code.network_exams import bounding, by_hand, hardening
from gibbon.lab.messages import tr
from gibbon.lab.shared import Lab
from gibbon.steps import Steps


class Exercise(NamedTuple):
    function: str  # that the reader defines
    epsilon: int
    exam: Callable[[Lab, int], Steps[Exam]]
    measure: str  # what its score is a share of: see sentences.py
    task: str
    hints: list[str]


EXERCISES = {
    "fgsm": Exercise(
        "attack",
        4,
        partial(white_box, steps=1),
        "flipped",
        tr("Write FGSM: one step that makes the network give any wrong answer."),
        [
            tr(
                "Only the direction of each slope matters, not its steepness. np.sign turns every "
                "number into −1, 0 or 1."
            ),
            tr(
                "Multiply those signs by size, and add the result to pictures. numpy does all the "
                "pixels at once."
            ),
        ],
    ),
    "steps": Exercise(
        "attack",
        5,
        partial(white_box, aimed=True),
        "landed",
        tr(
            "Now each picture has a target: pandas must become gibbons, gibbons teapots, and so "
            "on. One step misses too often."
        ),
        [
            tr(
                "Put the step in a for loop, and make it smaller: try 20 steps of size / 8. Ask "
                "for a fresh slope each time, at the picture that you have reached."
            ),
            tr(
                "Small steps add up. After each one, np.clip the pixels to between "
                "pictures − size and pictures + size."
            ),
        ],
    ),
    "rounding": Exercise(
        "attack",
        8,
        partial(white_box, rounded=True),
        "flipped",
        tr(
            "This network rounds every pixel to 16 shades first. Run the code as it stands, see "
            "why it fails, and get round it."
        ),
        [
            tr(
                "The rounding is a staircase, so its slope is zero. The network behind it, called "
                "plain, still has a slope."
            ),
            tr(
                "That network sees to_shades(pictures). Take its slope there, and use it on the "
                "real pictures."
            ),
        ],
    ),
    "gradient": Exercise(
        "pixel_gradient",
        0,
        by_hand,
        "gradients",
        tr(
            "Work out the gradient of each picture’s cross-entropy on its pixels, with only the "
            "weights and the chain rule."
        ),
        [
            tr(
                "Start at the end. On the logits, the gradient is the probabilities, less 1 in the "
                "label’s column. Each picture has its own loss, so take no average."
            ),
            tr(
                "To go back through a layer, multiply by its weights, transposed. A ReLU lets the "
                "gradient through only where its input was positive."
            ),
        ],
    ),
    "l2": Exercise(
        "attack",
        68,
        partial(white_box, aimed=True, by_length=True),
        "landed",
        tr(
            "Reach the targets on another budget: any pixel may move far, but each picture’s "
            "whole nudge may be only ε long."
        ),
        [
            tr(
                "Signs waste this budget on pixels that hardly matter. Step along the slope "
                "itself, divided by its length. Each picture has a length of its own."
            ),
            tr(
                "Take about 20 small steps. After each one, shrink any nudge that is longer than "
                "size back to that length, and leave the shorter ones alone."
            ),
        ],
    ),
    "universal": Exercise(
        "one_nudge",
        3,
        one_for_all,
        "landed",
        tr(
            "Make a single nudge that turns most pictures into gibbons. It is marked on pictures "
            "that your code never sees."
        ),
        [
            tr(
                "Every picture wears the same nudge, so the nudge’s slope is the sum of all their "
                "slopes."
            ),
            tr(
                "Take about 20 small steps. Ask for the slopes at pictures + nudge each time, and "
                "keep the nudge between −size and size."
            ),
        ],
    ),
    "queries": Exercise(
        "attack",
        6,
        in_the_dark,
        "flipped",
        tr(
            "This network is hidden, and gives no slopes. Flip its answers by asking only for its "
            "scores, before your questions run out."
        ),
        [
            tr(
                "Start with every pixel moved by size, up or down at random. Reverse a few of "
                "them, ask again, and keep the change only for the pictures that it helped."
            ),
            tr(
                "It helped if the label’s score leads its best rival by less than before. Reverse "
                "about eight pixels at a time, and give every pixel its turn."
            ),
        ],
    ),
    "eot": Exercise(
        "attack",
        6,
        on_camera,
        "views",
        tr(
            "These pandas will be filmed by a shaky camera. Make them gibbons from poses that "
            "you cannot know in advance."
        ),
        [
            tr(
                "A nudge made for one pose fits only that pose. Take a new snapshot for every "
                "slope, and carry the slope back through the camera."
            ),
            tr(
                "One snapshot’s slope is mostly luck. Add up those of about eight before each "
                "step, and take about 30 steps."
            ),
        ],
    ),
    "hardening": Exercise(
        "harden",
        8,
        hardening,
        "survivors",
        tr(
            "Change sides. Train this network so that it still names pictures correctly when "
            "they are attacked."
        ),
        [
            tr(
                "Attack each batch just before learning from it, against the network as it is at "
                "that moment. Keep the true labels."
            ),
            tr(
                "One step of FGSM is attack enough here. Learning starts more surely if the "
                "first epoch’s attacks are half the size."
            ),
        ],
    ),
    "bounds": Exercise(
        "bounds",
        8,
        bounding,
        "boxes",
        tr(
            "Each pixel may be anywhere from low to high. Prove how low and how high each logit "
            "can go, by carrying intervals through the layers."
        ),
        [
            tr(
                "Describe an interval by its centre and its radius. The centre goes through a "
                "layer as a picture does. A negative weight widens the radius as much as a "
                "positive one."
            ),
            tr(
                "A ReLU keeps any two numbers in the same order, so apply it to both ends. "
                "Then find the centre and the radius again."
            ),
        ],
    ),
}

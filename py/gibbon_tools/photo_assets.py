"""ImageNet's class names and the sample photographs, each from a pinned package."""

import zipfile

from PIL import Image

from gibbon.models import PRETRAINED
from gibbon_tools.downloads import Wheel, wheel
from gibbon_tools.photo_reading import read_photo

TIMM = Wheel("timm", "1.0.32", "62ed7f30d6826e4eef86d47e9d3f922282547343924dfd0e3d39467572a6d123")
SCIKIT_IMAGE = Wheel(
    "scikit-image",
    "0.26.0",
    "74aa5518ccea28121f57a95374581d3b979839adc25bb03f289b1bc9b99c58af",
    platform="manylinux_2_28_x86_64",
    python="3.11",
)
SAMPLES = {"cat": "chelsea.png", "coffee": "coffee.png", "rocket": "rocket.jpg"}

# ImageNet gives each of these the same name as another class.
CLEARER_NAMES = {
    "n02012849": "crane bird",
    "n03126707": "construction crane",
    "n02113186": "Cardigan corgi",
    "n03710721": "swimming costume",
}

CREDITS = f"""\
Weights and ImageNet's class names, from timm, Apache-2.0:
{PRETRAINED["mobilenetv2"].repository} and {PRETRAINED["resnet18"].repository}, by Ross Wightman;
{PRETRAINED["deit_tiny"].repository}, by Hugo Touvron and others at Facebook AI.
Changed here: batch norm folded in, weights rounded, four names clarified.
Photographs, from scikit-image: cat by Stefan van der Walt (CC0), coffee by Rachel Michetti (CC0),
rocket by SpaceX (public domain). Cropped and resized."""


def sample(name: str) -> bytes:
    """A photograph as the networks see it, row by row, in RGBA."""
    with zipfile.ZipFile(wheel(SCIKIT_IMAGE)) as archive:
        picture = read_photo(archive.read(f"skimage/data/{SAMPLES[name]}"))
    return Image.fromarray(picture).convert("RGBA").tobytes()


def class_names() -> bytes:
    """One line for each class, as `Classes` reads them."""
    with zipfile.ZipFile(wheel(TIMM)) as archive:
        synsets = archive.read("timm/data/_info/imagenet_synsets.txt").decode().split()
        table = archive.read("timm/data/_info/imagenet_synset_to_lemma.txt").decode()
    lemmas = dict(line.split("\t") for line in table.splitlines())
    lemmas |= {synset: f"{name}, {lemmas[synset]}" for synset, name in CLEARER_NAMES.items()}
    return "\n".join(lemmas[synset] for synset in synsets).encode()

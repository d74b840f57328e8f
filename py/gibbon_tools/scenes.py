"""The photographs that a sticker is grown and tested on, from scikit-image's pinned wheel."""

import zipfile

from gibbon.data.scenes import SCENES, pack
from gibbon_tools.downloads import wheel
from gibbon_tools.photo_assets import SCIKIT_IMAGE
from gibbon_tools.photo_reading import read_photo

CREDITS = """\
The sticker's scenes, from scikit-image: astronaut Eileen Collins by NASA (public domain), brick
and gravel from CC0Textures (CC0), grass by linolafett (CC0), cameraman by Lav Varshney (CC0), coins
from the Brooklyn Museum and stained tissue from the Center for Microscopy and Molecular Imaging
(both with no known copyright restrictions). Cropped and resized."""


def packed() -> bytes:
    with zipfile.ZipFile(wheel(SCIKIT_IMAGE)) as archive:
        return pack({name: read_photo(archive.read(f"skimage/data/{name}.png")) for name in SCENES})

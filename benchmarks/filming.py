"""A simulated film of a printed sticker. Pillow makes it, not our own layers."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageFilter, ImageOps

SIZE = (640, 480)
SHARE = 0.2  # of the middle square, which is what the network sees


def printed(sticker: Image.Image) -> Image.Image:
    """Ink spreads, is paler than light, and darkens the middle tones; paper is not quite white."""
    sheet = np.asarray(sticker.filter(ImageFilter.GaussianBlur(2)), float) / 255
    ink = 0.8 * sheet[..., :3] + 0.2 * sheet[..., :3].mean(axis=2, keepdims=True)
    sheet[..., :3] = 0.08 + 0.85 * ink**1.15
    return Image.fromarray((255 * sheet).astype(np.uint8))


def held_up(sheet: Image.Image, rng: np.random.Generator) -> Image.Image:
    """In perspective: each corner of the sheet strays from where it would be, seen head-on."""
    width = int(2 * SIZE[1] * np.sqrt(SHARE / np.pi))
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    seen = (square - 0.5 + rng.uniform(-0.08, 0.08, (4, 2))) * width
    seen += np.array(SIZE) / 2 + rng.uniform(-60, 60, 2)
    rows = []
    for (x, y), (u, v) in zip(seen, square * width, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    mapping = np.linalg.solve(rows, (square * width).ravel())
    return sheet.resize((width, width)).transform(
        SIZE, Image.Transform.PERSPECTIVE, tuple(mapping), Image.Resampling.BILINEAR
    )


def frames(
    scene: Image.Image, sticker: Image.Image | None, count: int, rng: np.random.Generator
) -> Iterator[bytes]:
    """JPEG files, under an uneven warm lamp, through a soft lens and a noisy sensor."""
    sheet = sticker and printed(sticker)
    for _ in range(count):
        frame, file = ImageOps.pad(scene.convert("RGBA"), SIZE, color="grey"), io.BytesIO()
        if sheet:
            frame.alpha_composite(held_up(sheet, rng))
        left, right = rng.uniform(0.7, 1.1, 2)
        lamp = np.linspace(left, right, SIZE[0])[:, None] * (1.05, 1, 0.88)
        light = lamp * np.asarray(frame.convert("RGB").filter(ImageFilter.GaussianBlur(1)))
        sensed = (light + rng.normal(0, 5, light.shape)).clip(0, 255).astype(np.uint8)
        Image.fromarray(sensed).save(file, "JPEG", quality=70)
        yield file.getvalue()

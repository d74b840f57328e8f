"""The plainest PNG there is: the pixels, deflated."""

import struct
import zlib

import numpy as np

from gibbon.arrays import Picture

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOUR_TYPES = {3: 2, 4: 6}  # by the number of channels


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def opening(height: int, width: int, channels: int = 3) -> bytes:
    eight_bit_colour = struct.pack(">IIBBBBB", width, height, 8, COLOUR_TYPES[channels], 0, 0, 0)
    return SIGNATURE + chunk(b"IHDR", eight_bit_colour)


def encode(picture: Picture, profile: bytes = b"") -> bytes:
    """A PNG file of an RGB or RGBA picture, with no metadata unless given an ICC profile."""
    height, width, channels = picture.shape
    rows = b"".join(b"\0" + row.tobytes() for row in picture)  # The zero means "not filtered".
    colours = chunk(b"iCCP", b"ICC\0\0" + zlib.compress(profile)) if profile else b""
    pixels = chunk(b"IDAT", zlib.compress(rows))
    return opening(height, width, channels) + colours + pixels + chunk(b"IEND", b"")


def decode_own(data: bytes, side: int) -> Picture | None:
    """The square picture in a file that `encode` wrote, or None for any other file.

    A saved attack comes back this way, so it opens exactly even in a browser whose privacy
    settings allow no reading of pixels.
    """
    start = opening(side, side)
    if not data.startswith(start) or not data.startswith(b"IDAT", len(start) + 4):
        return None
    try:
        raw = zlib.decompressobj().decompress(data[len(start) + 8 :], side * (1 + 3 * side))
        rows = np.frombuffer(raw, np.uint8).reshape(side, 1 + 3 * side)
    except (zlib.error, ValueError):
        return None
    return None if rows[:, 0].any() else rows[:, 1:].reshape(side, side, 3).copy()

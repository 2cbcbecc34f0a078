"""Pixels and palettes out, as files. They are written from bare arrays, so they carry no metadata."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def indexed_png(palette: NDArray[np.uint8], indices: NDArray[np.uint8]) -> bytes:
    """A PNG of `palette[indices]`, with as few bits a pixel as the palette allows."""
    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes(), "RGBA" if palette.shape[1] == 4 else "RGB")
    return _png(image, level=6)


def plain_png(pixels: NDArray[np.uint8]) -> bytes:
    """A lossless PNG of RGB or RGBA pixels, quick to write rather than small."""
    return _png(Image.fromarray(pixels), level=1)


def _png(image: Image.Image, level: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=level)
    return buffer.getvalue()


def hex_codes(palette: NDArray[np.uint8]) -> list[str]:
    """CSS colours: #rrggbb, or #rrggbbaa where an entry is not opaque."""
    return ["#" + bytes(colour[:3] if colour[3:] == [255] else colour).hex() for colour in palette.tolist()]


def palette_csv(palette: NDArray[np.uint8], shares: NDArray[np.float64]) -> bytes:
    """One row for each entry, in the PNG's order: hex code, channels, and share of the visible pixels."""
    channels = ["red", "green", "blue", "alpha"][: palette.shape[1]]
    lines = [",".join(["hex", *channels, "share"])]
    for code, colour, share in zip(hex_codes(palette), palette.tolist(), shares, strict=True):
        lines.append(",".join([code, *map(str, colour), f"{share:.6f}"]))
    return "\n".join([*lines, ""]).encode()


def palette_gpl(palette: NDArray[np.uint8]) -> bytes:
    """The visible entries as a GIMP palette, which Inkscape and Krita read too. It has no opacity."""
    visible = palette[palette[:, 3] > 0] if palette.shape[1] == 4 else palette
    rows = [
        f"{red:3} {green:3} {blue:3}\t{code}"
        for (red, green, blue), code in zip(visible[:, :3].tolist(), hex_codes(visible), strict=True)
    ]
    return "\n".join(["GIMP Palette", "Name: Fitscope", "#", *rows, ""]).encode()

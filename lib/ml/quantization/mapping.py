"""Each pixel's nearest palette entry."""

import numpy as np
from numpy.typing import NDArray

from lib.ml.quantization.colour_space import Pixels, blocks, pack, to_points, unpack


def nearest(colours: Pixels, palette: Pixels, space: str = "rgb") -> NDArray[np.uint8]:
    """For each colour (n x channels), the index of the nearest entry; the first, when several tie."""
    # Single precision is exact for sums of products of 8-bit levels, but not with opacity or in Oklab.
    dtype = np.float32 if palette.shape[1] == 3 and space == "rgb" else np.float64
    centres = to_points(palette, space).astype(dtype)
    # |x - c|² = |x|² - 2x·c + |c|², and the first term is the same for every centre.
    slopes = np.vstack([-2 * centres.T, (centres**2).sum(axis=1)])
    indices = np.empty(len(colours), dtype=np.uint8)
    for block in blocks(len(colours), 2**14):
        points = np.ones((len(indices[block]), len(slopes)), dtype=dtype)  # The last column picks up |c|².
        points[:, :-1] = to_points(colours[block], space)
        for part in blocks(len(points), 2**16 // len(palette)):  # Small enough for the processor's cache.
            indices[block][part] = (points[part] @ slopes).argmin(axis=1)
    return indices


def assign(pixels: Pixels, palette: Pixels, codes: NDArray[np.uint32], space: str) -> NDArray[np.uint8]:
    """Each pixel's palette index (height x width). `codes` are the distinct colours, from `count_colours`."""
    n_channels = pixels.shape[2]
    entries = nearest(unpack(codes, n_channels), palette, space)
    flat = pixels.reshape(-1, n_channels)
    indices = np.empty(len(flat), dtype=np.uint8)

    # Opaque colours are looked up in a table of all 2²⁴; the few others are searched for.
    opaque = codes >> 24 == (255 if n_channels == 4 else 0)
    table = np.zeros(2**24, dtype=np.uint8)
    table[codes[opaque] & 0xFFFFFF] = entries[opaque]
    for block in blocks(len(flat)):
        packed = pack(flat[block])
        indices[block] = table.take(packed & 0xFFFFFF)
        if n_channels == 4:
            indices[block] *= packed > 0  # Hidden pixels have the first entry.
            others = np.flatnonzero((packed > 0) & (packed >> 24 < 255))
            indices[block][others] = entries[np.searchsorted(codes, packed[others])]
    return indices.reshape(pixels.shape[:2])

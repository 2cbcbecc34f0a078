"""The script that quantizes a picture as the page did, down to the last byte of the PNG."""

import io
from inspect import signature

import numpy as np
from sklearn.cluster import KMeans

from lib.data.image_export import plain_png
from lib.data.images import Picture
from lib.i18n import _
from lib.ml.colour_space import OPACITY_WEIGHT, OPAQUE_GAP
from lib.ml.quantization import PaletteFit
from lib.ml.quantized_picture import Study
from lib.scripts.bundle import Script

_LOAD = """\
# %% Load
from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

image = Image.open("image.png"){grey}
pixels = np.asarray(image).reshape(-1, {n_channels})
"""

_OPAQUE = """
# %% Gather the pixels in cells of colour space
points = pixels.astype(float)
cells = pd.DataFrame(points).groupby(pixels // {width} @ [1, 256, 256**2])
"""

_TRANSPARENT = f"""

# %% Gather the visible pixels in cells of colour space
def to_points(colours):
    # Distance here is the error seen on black and on white. The last axis keeps opaque colours apart.
    rgb, alpha = colours[:, :3] - 127.5, colours[:, 3:].astype(float)
    return np.hstack([rgb * alpha, {OPACITY_WEIGHT} * alpha, {OPAQUE_GAP} * (alpha == 255)])


points, visible = to_points(pixels), pixels[:, 3] > 0
cells = pd.DataFrame(points[visible]).groupby(pixels[visible] // {{width}} @ 256 ** np.arange(4))
"""

_FIT = """
# %% Fit. The starting centres come from cutting colour space into boxes and merging them.
start = np.loadtxt("start.csv", delimiter=",", ndmin=2)
model = {estimator}
centres = model.fit(cells.mean(), sample_weight=cells.size()).cluster_centers_
"""

_CENTRES_AS_RGBA = f"""\
alpha = centres[:, 3:4] / {OPACITY_WEIGHT}
opaque = centres[:, 4:].round(6) > {OPAQUE_GAP} / 2
centres = np.hstack([centres[:, :3] / alpha + 127.5, np.where(opaque, 255, alpha)])
"""

_PALETTE = """\
palette = np.unique(centres.round(6).round().astype(np.uint8), axis=0)
palette = palette[np.argsort(palette[:, :3] @ [299, 587, 114], kind="stable")]  # dark to light
"""

_HIDDEN_ENTRY = """\
palette = np.insert(palette, 0, 0, axis=0)  # one more entry, for the hidden pixels
"""

_NEAREST = """
# %% Give each pixel a palette entry
indices = pairwise_distances_argmin(points, {centres}).astype(np.uint8)
"""

_DITHER_OPAQUE = """
# %% Give each pixel a palette entry, passing its error on to its neighbours
target = Image.new("P", (1, 1))
target.putpalette(palette.tobytes())
indices = np.asarray(image.quantize(palette=target, dither=Image.Dither.FLOYDSTEINBERG)).ravel()
"""

_DITHER_TRANSPARENT = """\
solid, solid_pixels = np.flatnonzero(palette[:, 3] == 255), pixels[:, 3] == 255
rgb = np.where(solid_pixels[:, None], pixels[:, :3], palette[solid[0], :3])
target = Image.new("P", (1, 1))
target.putpalette(palette[solid, :3].tobytes())
dithered = Image.frombytes("RGB", image.size, rgb.tobytes()).quantize(palette=target)
indices[solid_pixels] = solid[np.asarray(dithered).ravel()[solid_pixels]]
"""

_SAVE = """\
result = Image.frombytes("P", image.size, indices.tobytes())
result.putpalette(palette.tobytes(), image.mode)
result.save("quantized.png", compress_level=6)

# %% Score
"""

_ERROR_OPAQUE = """\
mse = np.mean((points - palette[indices]) ** 2)
counts = np.bincount(indices, minlength=len(palette))
"""

_ERROR_TRANSPARENT = """\
before, after = pixels[visible] / 255, palette[indices[visible]] / 255
on_black = before[:, :3] * before[:, 3:] - after[:, :3] * after[:, 3:]
on_white = on_black + after[:, 3:] - before[:, 3:]
mse = 255**2 * np.mean(np.square([on_black, on_white]))
counts = np.bincount(indices, minlength=len(palette)) * (palette[:, 3] > 0)
"""

_REPORT = """\
print({colours!r}, np.count_nonzero(counts))
print({psnr!r}, f"{{10 * np.log10(255**2 / mse):.3f}}" if mse else "∞")
print({size!r}, f"{{Path('quantized.png').stat().st_size:,}}")

# %% Plot
shares = pd.DataFrame({{"colour": ["#" + bytes(entry).hex() for entry in palette], "pixels": counts}})
chart = alt.Chart(shares).mark_bar(stroke="grey")
chart = chart.encode(alt.X("pixels"), alt.Y("colour", sort="-x"), alt.Fill("colour", scale=None))
chart.save("palette.html")
chart
"""


def script(picture: Picture, studied: Study, fit: PaletteFit, dither: bool) -> Script:
    """Reads the picture as an upright sRGB PNG, and prints the scores of the full-size result."""
    transparent = picture.pixels.shape[2] == 4
    grey = f'.convert("{"LA" if transparent else "L"}").convert("{"RGBA" if transparent else "RGB"}")'
    # As in `assign`: an exact copy has no error to spread, and only opaque entries take part.
    dither &= studied.histogram.n_distinct > len(fit.palette) - studied.histogram.has_hidden
    dither &= bool((fit.palette[:, 3:] == 255).all(axis=1).any())

    parts = [
        _LOAD.format(grey=grey * studied.grey, n_channels=picture.pixels.shape[2]),
        (_TRANSPARENT if transparent else _OPAQUE).format(width=studied.histogram.width),
        _FIT.format(estimator=_estimator_text(fit.estimator)),
    ]
    if transparent:
        parts += [_CENTRES_AS_RGBA, _PALETTE, _HIDDEN_ENTRY * studied.histogram.has_hidden]
        parts += [_NEAREST.format(centres="to_points(palette)"), _DITHER_TRANSPARENT * dither]
        parts += [_SAVE, _ERROR_TRANSPARENT]
    else:
        parts += [_PALETTE, _DITHER_OPAQUE if dither else _NEAREST.format(centres="palette.astype(float)")]
        parts += [_SAVE, _ERROR_OPAQUE]
    parts.append(
        _REPORT.format(colours=f"{_('Colours')}:", psnr=f"{_('PSNR (dB)')}:", size=f"{_('Size (bytes)')}:")
    )
    files = {"image.png": lambda: plain_png(picture.pixels), "start.csv": lambda: _csv(fit.estimator.init)}
    return Script("".join(parts), files)


def _estimator_text(estimator: KMeans) -> str:
    """The call that makes this estimator, with its starting centres named rather than spelled out."""
    defaults = signature(KMeans).parameters
    changed = [
        f"{name}={value!r}"
        for name, value in estimator.get_params().items()
        if name != "init" and (name == "n_clusters" or value != defaults[name].default)
    ]
    return f"KMeans(init=start, {', '.join(changed)})"


def _csv(centres: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.savetxt(buffer, centres, fmt="%.17g", delimiter=",")
    return buffer.getvalue()

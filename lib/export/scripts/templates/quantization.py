import altair as alt
import numpy as np
import pandas as pd
from PIL import Image
from sklearn.metrics import pairwise_distances_argmin

from . import HERE, given

# %% Load
image = Image.open(HERE / "image.png")
if given.grey_mode:
    image = image.convert(given.grey_mode).convert(image.mode)
pixels = np.asarray(image).reshape(-1, given.channels)

# %% Gather the pixels in cells of colour space
if given.transparent:

    def to_points(colours):
        # Distance is the error seen on black and on white. The last axis keeps opaque colours apart.
        rgb, alpha = colours[:, :3] - 127.5, colours[:, 3:].astype(float)
        return np.hstack([rgb * alpha, given.opacity_weight * alpha, given.opaque_gap * (alpha == 255)])

    points, visible = to_points(pixels), pixels[:, 3] > 0
    cells = pd.DataFrame(points[visible]).groupby(pixels[visible] // given.cell_width @ 256 ** np.arange(4))
else:
    points = pixels.astype(float)
    cells = pd.DataFrame(points).groupby(pixels // given.cell_width @ 256 ** np.arange(3))

# %% Fit
# The starting centres come from cutting colour space into boxes and merging them.
model = given.model
centres = model.fit(cells.mean(), sample_weight=cells.size()).cluster_centers_
if given.transparent:
    alpha = centres[:, 3:4] / given.opacity_weight
    opaque = centres[:, 4:].round(6) > given.opaque_gap / 2
    centres = np.hstack([centres[:, :3] / alpha + 127.5, np.where(opaque, 255, alpha)])
palette = np.unique(centres.round(6).round().astype(np.uint8), axis=0)
palette = palette[np.argsort(palette[:, :3] @ given.luma, kind="stable")]
if given.has_hidden:
    palette = np.insert(palette, 0, 0, axis=0)  # One more entry, for hidden pixels.

# %% Give each pixel a palette entry
if given.transparent:
    indices = pairwise_distances_argmin(points, to_points(palette)).astype(np.uint8)
    if given.dither:
        solid, solid_pixels = np.flatnonzero(palette[:, 3] == 255), pixels[:, 3] == 255
        rgb = np.where(solid_pixels[:, None], pixels[:, :3], palette[solid[0], :3])
        source, target = Image.frombytes("RGB", image.size, rgb.tobytes()), Image.new("P", (1, 1))
        target.putpalette(palette[solid, :3].tobytes())
        dithered = source.quantize(palette=target, dither=Image.Dither.FLOYDSTEINBERG)
        indices[solid_pixels] = solid[np.asarray(dithered).ravel()[solid_pixels]]
elif given.dither:
    target = Image.new("P", (1, 1))
    target.putpalette(palette.tobytes())
    indices = np.asarray(image.quantize(palette=target, dither=Image.Dither.FLOYDSTEINBERG)).ravel()
else:
    indices = pairwise_distances_argmin(points, palette.astype(float)).astype(np.uint8)
result = Image.frombytes("P", image.size, indices.tobytes())
result.putpalette(palette.tobytes(), image.mode)
result.save(HERE / "quantized.png", compress_level=6)

# %% Score
counts = np.bincount(indices, minlength=len(palette))
if given.transparent:
    counts[palette[:, 3] == 0] = 0
    before, after = pixels[visible] / 255, palette[indices[visible]] / 255
    on_black = before[:, :3] * before[:, 3:] - after[:, :3] * after[:, 3:]
    on_white = on_black + (after[:, 3:] - before[:, 3:])
    mse = 255**2 * np.mean(np.square([on_black, on_white]))
else:
    mse = np.mean((points - palette[indices]) ** 2)
scores = {
    "colours": np.count_nonzero(counts),
    "psnr": 10 * np.log10(255**2 / mse) if mse else np.inf,
    "bytes": (HERE / "quantized.png").stat().st_size,
}

# %% Plot
entries = pd.DataFrame({"hex": ["#" + bytes(entry).hex() for entry in palette], "pixels": counts})
chart = alt.Chart(entries).mark_bar(stroke="grey")
chart = chart.encode(alt.X("pixels"), alt.Y("hex", sort="-x"), alt.Fill("hex", scale=None))
chart.save(HERE / "chart.html")

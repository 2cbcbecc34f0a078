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

# %% Group pixels of nearly the same colour, so that K-means has fewer points to cluster
if given.transparent:

    def to_points(colours):
        # Distance is the error seen on black and on white. The last axis keeps opaque colours apart.
        values, alpha = colours[:, :3], colours[:, 3:].astype(float)
        if given.oklab:
            values = given.to_oklab(values)
        return np.hstack(
            [(values - given.middle) * alpha, given.opacity_weight * alpha, given.opaque_gap * (alpha == 255)]
        )

    visible = pixels[:, 3] > 0
    rgb, alpha = pixels[visible, :3], pixels[visible, 3:].astype(float)
    cells = pd.DataFrame(np.hstack([rgb * alpha, alpha, alpha == 255]))
    cells = cells.groupby(pixels[visible] // given.cell_width @ 256 ** np.arange(4))
    rgb, alpha, opaque = np.hsplit(cells.mean().to_numpy(), [3, 4])
    X = to_points(np.hstack([rgb / alpha, alpha]))
    X[:, 4:] = given.opaque_gap * opaque
else:

    def to_points(colours):
        if given.oklab:
            colours = given.to_oklab(colours)
        return colours.astype(float)

    cells = pd.DataFrame(pixels.astype(float)).groupby(pixels // given.cell_width @ 256 ** np.arange(3))
    X = to_points(cells.mean().to_numpy())
weights = cells.size().to_numpy()
if given.pins:
    # A pinned colour weighs so much that its centre cannot leave it.
    pins = np.array(given.pins, dtype=np.uint8)
    X = np.vstack([X, to_points(pins)])
    weights = np.append(weights, [given.pin_weight * weights.sum()] * len(pins))

# %% Fit
# The starting centres come from cutting colour space into boxes and merging them.
model = given.model
centres = model.fit(X, sample_weight=weights).cluster_centers_.copy()
if given.transparent:
    alpha = centres[:, 3:4] / given.opacity_weight
    opaque = centres[:, 4:].round(6) > given.opaque_gap / 2
    centres = np.hstack([centres[:, :3] / alpha + given.middle, np.where(opaque, 255, alpha)])
if given.oklab:
    centres[:, :3] = given.from_oklab(centres[:, :3])
palette = np.unique(centres.round(6).round().astype(np.uint8), axis=0)
palette = palette[np.argsort(palette[:, :3] @ given.luma, kind="stable")]
if given.has_hidden:
    palette = np.insert(palette, 0, 0, axis=0)  # One more entry, for transparent pixels.

# %% Give each pixel a palette entry
indices = pairwise_distances_argmin(to_points(pixels), to_points(palette)).astype(np.uint8)
if given.dither:
    # Opaque entries are mixed, in bands that overlap. Flat areas and see-through pixels stay as they are.
    solid = np.flatnonzero((palette[:, 3:] == 255).all(axis=1))
    flat_colours = given.flat_colours
    for top, bottom, first, last in given.bands:
        band = np.asarray(image)[top:bottom]
        mixed = (band[..., 3:] == 255).all(axis=2) & ~given.in_flat_areas(band, flat_colours)
        points, entries = band[..., :3].reshape(-1, 3), palette[solid, :3]
        if given.oklab:
            points, entries = given.to_oklab(points), given.to_oklab(entries)
        chosen = given.floyd_steinberg(points.astype(np.float32), entries.astype(float), ~mixed, given.passed_on)
        rows = indices.reshape(-1, image.width)[top:bottom]
        rows[first:last] = np.where(mixed, solid[chosen], rows)[first:last]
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
    mse = np.mean((pixels.astype(float) - palette[indices]) ** 2)
scores = {
    "colours": np.count_nonzero(counts),
    "psnr": 10 * np.log10(255**2 / mse) if mse else np.inf,
    "bytes": (HERE / "quantized.png").stat().st_size,
}

# %% Plot
entries = pd.DataFrame({"hex": ["#" + bytes(entry).hex() for entry in palette], "pixels": counts})
chart = alt.Chart(entries).mark_bar(stroke="grey")
chart = chart.encode(alt.X("pixels"), alt.Y("hex", sort="-x"), alt.Fill("hex", scale=None))
given.save_chart(chart, HERE / "chart.html")

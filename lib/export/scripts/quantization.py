"""The script that quantizes a picture as the page did, down to the last byte of the PNG."""

from sklearn.metrics import pairwise_distances_argmin

from lib.data.image_files import plain_png
from lib.data.images import Picture
from lib.export.scripts.bundle import Script
from lib.export.scripts.writing import Writer, printed
from lib.i18n import _
from lib.ml.quantization import LUMA, PaletteFit
from lib.ml.quantization.colour_space import OPACITY_WEIGHT, OPAQUE_GAP
from lib.ml.quantization.rendering import Study


def script(picture: Picture, studied: Study, fit: PaletteFit, dither: bool) -> Script:
    """Reads the picture as an upright sRGB PNG, and prints the scores of the full-size result."""
    transparent = picture.pixels.shape[2] == 4
    # As in `assign`: an exact copy has no error to spread, and only opaque entries take part.
    dither &= studied.histogram.n_distinct > len(fit.palette) - studied.histogram.has_hidden
    dither &= bool((fit.palette[:, 3:] == 255).all(axis=1).any())

    writer = Writer(files={"image.png": lambda: plain_png(picture.pixels)}, imports={"PIL": {"Image"}})
    writer.cell(
        _("Load"),
        'image = Image.open(HERE / "image.png")',
        f'image = image.convert("{"LA" if transparent else "L"}").convert(image.mode)' * studied.grey,
        f"pixels = np.asarray(image).reshape(-1, {picture.pixels.shape[2]})",
    )
    writer.cell(_("Gather the pixels in cells of colour space"), *_cells(studied.histogram.width, transparent))
    writer.cell(
        _("Fit"),
        "# " + _("The starting centres come from cutting colour space into boxes and merging them."),
        f"model = {writer.source(fit.estimator)}",
        "centres = model.fit(cells.mean(), sample_weight=cells.size()).cluster_centers_",
        *_palette(transparent, studied.histogram.has_hidden),
    )
    writer.cell(
        _("Give each pixel a palette entry"),
        *_indices(writer, transparent, dither),
        'result = Image.frombytes("P", image.size, indices.tobytes())',
        "result.putpalette(palette.tobytes(), image.mode)",
        'result.save(HERE / "quantized.png", compress_level=6)',
    )
    psnr_label = _("PSNR (dB)") + ":"
    writer.cell(
        _("Score"),
        *_errors(transparent),
        printed(_("Colours"), "np.count_nonzero(counts)", "d"),
        f'print({psnr_label!r}, format(10 * np.log10(255**2 / mse), ".3f") if mse else "∞")',
        printed(_("Size (bytes)"), '(HERE / "quantized.png").stat().st_size', ","),
    )
    writer.cell(
        _("Plot"),
        'entries = pd.DataFrame({"hex": ["#" + bytes(entry).hex() for entry in palette], "pixels": counts})',
        'chart = alt.Chart(entries).mark_bar(stroke="grey")',
        'chart = chart.encode(alt.X("pixels"), alt.Y("hex", sort="-x"), alt.Fill("hex", scale=None))',
        'chart.save(HERE / "chart.html")',
        "chart",
    )
    return writer.script()


def _cells(width: int, transparent: bool) -> list[str]:
    if not transparent:
        return [
            "points = pixels.astype(float)",
            f"cells = pd.DataFrame(points).groupby(pixels // {width} @ 256 ** np.arange(3))",
        ]
    why = _("Distance is the error seen on black and on white. The last axis keeps opaque colours apart.")
    return [
        "def to_points(colours):",
        f"    # {why}",
        "    rgb, alpha = colours[:, :3] - 127.5, colours[:, 3:].astype(float)",
        f"    return np.hstack([rgb * alpha, {OPACITY_WEIGHT} * alpha, {OPAQUE_GAP} * (alpha == 255)])\n\n",
        "points, visible = to_points(pixels), pixels[:, 3] > 0",
        f"cells = pd.DataFrame(points[visible]).groupby(pixels[visible] // {width} @ 256 ** np.arange(4))",
    ]


def _palette(transparent: bool, has_hidden: bool) -> list[str]:
    why = _("One more entry, for hidden pixels.")
    as_rgba = [
        f"alpha = centres[:, 3:4] / {OPACITY_WEIGHT}",
        f"opaque = centres[:, 4:].round(6) > {OPAQUE_GAP} / 2",
        "centres = np.hstack([centres[:, :3] / alpha + 127.5, np.where(opaque, 255, alpha)])",
    ]
    return [
        *as_rgba * transparent,
        "palette = np.unique(centres.round(6).round().astype(np.uint8), axis=0)",
        f'palette = palette[np.argsort(palette[:, :3] @ {LUMA.tolist()}, kind="stable")]',
        f"palette = np.insert(palette, 0, 0, axis=0)  # {why}" * has_hidden,
    ]


def _indices(writer: Writer, transparent: bool, dither: bool) -> list[str]:
    diffused = "quantize(palette=target, dither=Image.Dither.FLOYDSTEINBERG)"
    if dither and not transparent:
        return [
            'target = Image.new("P", (1, 1))',
            "target.putpalette(palette.tobytes())",
            f"indices = np.asarray(image.{diffused}).ravel()",
        ]
    dither_opaque_pixels = [
        "solid, solid_pixels = np.flatnonzero(palette[:, 3] == 255), pixels[:, 3] == 255",
        "rgb = np.where(solid_pixels[:, None], pixels[:, :3], palette[solid[0], :3])",
        'target = Image.new("P", (1, 1))',
        "target.putpalette(palette[solid, :3].tobytes())",
        f'dithered = Image.frombytes("RGB", image.size, rgb.tobytes()).{diffused}',
        "indices[solid_pixels] = solid[np.asarray(dithered).ravel()[solid_pixels]]",
    ]
    centres = "to_points(palette)" if transparent else "palette.astype(float)"
    nearest = f"indices = {writer.name(pairwise_distances_argmin)}(points, {centres}).astype(np.uint8)"
    return [nearest, *dither_opaque_pixels * dither]


def _errors(transparent: bool) -> list[str]:
    if not transparent:
        return [
            "mse = np.mean((points - palette[indices]) ** 2)",
            "counts = np.bincount(indices, minlength=len(palette))",
        ]
    return [
        "before, after = pixels[visible] / 255, palette[indices[visible]] / 255",
        "on_black = before[:, :3] * before[:, 3:] - after[:, :3] * after[:, 3:]",
        "on_white = on_black + (after[:, 3:] - before[:, 3:])",
        "mse = 255**2 * np.mean(np.square([on_black, on_white]))",
        "counts = np.bincount(indices, minlength=len(palette)) * (palette[:, 3] > 0)",
    ]

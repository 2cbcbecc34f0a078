"""The sample images: scikit-learn's two photos, and a graphic drawn here."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import resources

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from lib.data.images import Picture, read_picture
from lib.i18n import N_


@dataclass(frozen=True)
class ImageSample:
    """A picture that comes with the app."""

    label: str  # translated when shown
    credit: str  # Markdown, translated when shown
    file: Callable[[], bytes]  # makes the file's bytes


def _photo(name: str) -> bytes:
    # The file itself, rather than `load_sample_image`, because the page compares sizes in bytes.
    return (resources.files("sklearn") / "datasets" / "images" / name).read_bytes()


def _balloons() -> bytes:
    """Three shaded balloons with smooth edges and a soft shadow, on a transparent ground."""
    width, height = 640, 427
    y, x = np.mgrid[:height, :width]
    shadow = Image.new("RGBA", (width, height))
    ImageDraw.Draw(shadow).ellipse((190, 378, 450, 402), fill=(0, 0, 0, 110))
    image = shadow.filter(ImageFilter.GaussianBlur(7))
    balloons = [(170, 170, (0, 114, 178)), (470, 170, (0, 158, 115)), (320, 135, (230, 120, 0))]
    for left, top, colour in balloons:
        ImageDraw.Draw(image).line((left, top + 110, 320, 388), fill=(128, 128, 128, 255), width=3)
        radius = np.hypot((x - left) / 100, (y - top) / 120)
        glint = np.exp(-(np.hypot(x - left + 35, y - top + 50) ** 2) / 1800)[..., None]
        shaded = np.multiply.outer(1 - 0.35 * np.minimum(radius, 1) ** 3, colour)
        alpha = 255 * np.clip((1 - radius) * 80, 0, 1)
        balloon = np.dstack([shaded + 0.8 * glint * (255 - shaded), alpha])
        image.alpha_composite(Image.fromarray(balloon.round().astype(np.uint8)))
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


SAMPLES = {
    "china": ImageSample(
        N_("Summer Palace (photo)"),
        N_(
            "Photo by [danielbuechele](https://www.flickr.com/photos/danielbuechele/), "
            "[CC BY 2.0](https://creativecommons.org/licenses/by/2.0/), from scikit-learn."
        ),
        partial(_photo, "china.jpg"),
    ),
    "flower": ImageSample(
        N_("Flower (photo)"),
        N_(
            "Photo by [vultilion](https://www.flickr.com/photos/vultilion/), "
            "[CC BY 2.0](https://creativecommons.org/licenses/by/2.0/), from scikit-learn."
        ),
        partial(_photo, "flower.jpg"),
    ),
    "balloons": ImageSample(
        N_("Balloons (transparent graphic)"),
        N_("A generated graphic with smooth edges and a soft shadow on a transparent ground."),
        _balloons,
    ),
}


@cache
def load_sample(sample_id: str) -> Picture:
    """A sample, read exactly as an upload is."""
    return read_picture(SAMPLES[sample_id].file(), sample_id)

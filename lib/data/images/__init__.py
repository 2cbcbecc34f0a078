"""Image files in, upright 8-bit sRGB pixels out."""

import hashlib
import io
import struct
from dataclasses import dataclass

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from lib.data import formats
from lib.errors import UserError
from lib.i18n import Message

MAX_MEGABYTES = 50
MAX_MEGAPIXELS = 64
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
_NAMES = ("JPEG", "PNG", "WebP", "GIF", "BMP", "TIFF", "AVIF", "HEIC")
# Pillow brings a PNG's pixels to 8 bits, but not the value that is transparent. This is the factor, by raw mode.
_TRANSPARENCY_SCALE = {"L;2": 85, "L;4": 17}

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

# `ImageOps.exif_transpose` also writes the metadata back, which fails on tags that some cameras mistype.
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True, eq=False)
class Picture:
    """An image file, once read."""

    name: str  # of the file or sample
    pixels: NDArray[np.uint8]  # as `read_image` returns them
    n_bytes: int  # the file's size
    notes: tuple[Message, ...]  # what reading changed
    digest: str  # stands for the contents in cache keys, so that nothing is hashed twice


def read_image(data: bytes) -> NDArray[np.uint8]:
    """An upright sRGB array, height x width x 3, or x 4 when some pixel is not opaque."""
    return read_picture(data, "").pixels


def read_picture(data: bytes, name: str) -> Picture:
    """The pixels of an image file, with what a page needs to say about them."""
    notes: list[Message] = []
    image = _first_frame(data, notes)
    orientation = _orientation(image, notes)
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bit(image, notes)
    alpha = _opacity(image)
    image = _to_srgb(image, profile, notes)
    if alpha is not None:
        image.putalpha(alpha)
    if orientation in _UPRIGHT:
        image = image.transpose(_UPRIGHT[orientation])
    return Picture(name, np.asarray(image), len(data), tuple(notes), hashlib.sha256(data).hexdigest())


def _first_frame(data: bytes, notes: list[Message]) -> Image.Image:
    """The first frame. The limits are checked on the header, before any pixel is decoded."""
    if not data:
        raise UserError("The file is empty. Save the image again and upload the new file.")
    if len(data) > MAX_MEGABYTES * 2**20:
        raise UserError(
            "The file is larger than the limit of {limit} MB. Save it as a JPEG, or at a smaller size.",
            limit=MAX_MEGABYTES,
        )
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MAX_MEGAPIXELS * 10**6:
            raise Image.DecompressionBombError
        # The further frames of a camera's JPEG (MPO) are thumbnails and depth maps, which nobody misses.
        if image.format != "MPO" and getattr(image, "is_animated", False):
            notes.append(Message("The file has several frames or pages. Only the first is used."))
        if image.format == "PNG" and image.mode == "L" and "transparency" in image.info:
            scale = _TRANSPARENCY_SCALE.get(str(image.tile[0].args), 1)
            image.info["transparency"] *= scale
        image.load()
    except Image.DecompressionBombError:
        raise UserError(
            "The image has more pixels than the limit of {limit} megapixels. Scale it down and try again.",
            limit=MAX_MEGAPIXELS,
        ) from None
    except UnidentifiedImageError:
        if (name := formats.name_of(data)) in _NAMES:
            raise _damaged() from None
        if name:
            raise UserError(
                "This file holds {format} data, which is not read as an image. Export it as a JPEG or PNG.", format=name
            ) from None
        raise UserError(
            "The file is not a readable JPEG, PNG, WebP, GIF, BMP, TIFF, AVIF or HEIC image, whatever its name says. "
            "Open it in an image editor and export it as a JPEG or PNG."
        ) from None
    except Exception as error:  # Pillow's decoders report damage with half a dozen unrelated types.
        raise _damaged() from error
    return image


def _damaged() -> UserError:
    return UserError("The image is cut short or damaged. Copy or save it again and upload the new file.")


def _orientation(image: Image.Image, notes: list[Message]) -> int:
    try:
        return image.getexif().get(ExifTags.Base.Orientation, 1)
    except (SyntaxError, ValueError, struct.error):
        notes.append(Message("The file's metadata is damaged, so the image may not be upright."))
        return 1


def _to_eight_bit(image: Image.Image, notes: list[Message]) -> Image.Image:
    """Deep grey scaled to 0..255, where Pillow's own conversion would clip it."""
    values = np.array(image, dtype=np.float32)
    hidden = ~np.isfinite(values)
    if "transparency" in image.info:
        hidden |= values == image.info["transparency"]
    low = float(values.min(where=~hidden, initial=np.inf))
    high = float(values.max(where=~hidden, initial=-np.inf))
    if image.mode.startswith("I;16"):
        low, high = 0, 65535
    elif image.mode == "F" and low >= 0 and high <= 1:
        low, high = 0, 1
    else:
        # Such files hold measurements, and do not say which value is white.
        notes.append(
            Message(
                "In this image, the pixel value {low:g} is shown as black, and {high:g} as white.", low=low, high=high
            )
        )
    values[hidden] = low
    values -= low
    values *= 255 / ((high - low) or 1)
    grey = Image.fromarray(np.rint(values, out=values).astype(np.uint8))
    if hidden.any():
        grey.putalpha(Image.fromarray(~hidden))
    return grey


def _opacity(image: Image.Image) -> Image.Image | None:
    """The opacity of each pixel, or None when all are opaque, as in most screenshots."""
    if not image.has_transparency_data:
        return None
    alpha = (image if image.mode == "RGBA" else image.convert("RGBA")).getchannel("A")
    if alpha.getbbox() is None:
        raise UserError("Every pixel of the image is transparent, so it has no colours. Choose another image.")
    return None if alpha.getextrema() == (255, 255) else alpha


def _to_srgb(image: Image.Image, profile: bytes | None, notes: list[Message]) -> Image.Image:
    """The colours as a browser would show them. Phones save Display P3, which looks dull read as sRGB."""
    image.info.pop("transparency", None)
    mode = {"CMYK": "CMYK", "1": "L", "L": "L", "LA": "L"}.get(image.mode, "RGB")
    if profile and image.mode != "LAB":
        try:
            source = ImageCms.getOpenProfile(io.BytesIO(profile))
            description = ImageCms.getProfileDescription(source)
            if not description.startswith("sRGB"):
                transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
                notes.append(Message("The colours were converted to sRGB, the standard for screens."))
                return transform.apply(_in_mode(image, mode))
        except ImageCms.PyCMSError:
            notes.append(Message("The file's colour profile cannot be used, so its colours may be a little off."))
    if mode == "CMYK":
        notes.append(Message("The file's printing colours (CMYK) were converted only roughly to screen colours."))
    return _in_mode(image, "RGB")


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    """`convert` copies even when the mode is right, and a copy can be 256 MB."""
    return image if image.mode == mode else image.convert(mode)

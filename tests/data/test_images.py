import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageCms, ImageFile, ImageOps

from lib.data import images
from lib.data.image_samples import SAMPLES, load_sample
from lib.data.images import read_image, read_picture
from lib.errors import UserError
from tests.shared import shared

RED, GREEN, BLUE, WHITE = (200, 30, 30), (30, 160, 60), (20, 40, 180), (250, 250, 250)


def quarters():
    """Four flat colours, 32 high and 64 wide, so that any turn or flip shows."""
    return np.array([[RED, GREEN], [BLUE, WHITE]], dtype=np.uint8).repeat(16, axis=0).repeat(32, axis=1)


def saved(image, file_format, **options):
    buffer = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(buffer, file_format, **options)
    return buffer.getvalue()


def notes(data):
    return " ".join(map(str, read_picture(data, "file").notes))


def assert_quarters(pixels, tolerance=0):
    assert (pixels.shape, pixels.dtype) == ((32, 64, 3), np.uint8)
    assert np.abs(pixels[8::16, 16::32].astype(int) - [[RED, GREEN], [BLUE, WHITE]]).max() <= tolerance


@pytest.mark.parametrize(
    ("mode", "file_format", "options", "tolerance"),
    [
        ("RGB", "PNG", {}, 0),
        ("RGBA", "PNG", {}, 0),
        ("RGB", "JPEG", {"quality": 95}, 3),
        ("RGB", "JPEG", {"quality": 95, "progressive": True}, 3),
        ("CMYK", "JPEG", {"quality": 95}, 3),
        ("RGB", "WEBP", {"lossless": True}, 0),
        ("RGB", "WEBP", {"quality": 95}, 4),
        ("RGB", "GIF", {}, 0),
        ("RGB", "BMP", {}, 0),
        ("RGBA", "BMP", {}, 0),
        ("RGB", "TIFF", {"compression": "tiff_lzw"}, 0),
        ("RGB", "TIFF", {"compression": "jpeg"}, 4),
        ("CMYK", "TIFF", {}, 0),
        ("LAB", "TIFF", {}, 4),
    ],
)
def test_every_format_gives_the_same_rgb(mode, file_format, options, tolerance):
    image = Image.fromarray(quarters()).convert(mode)
    assert_quarters(read_image(saved(image, file_format, **options)), tolerance)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(file_format, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = saved(quarters(), file_format, exif=exif)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert expected.size == ((32, 64) if orientation > 4 else (64, 32))
    assert np.array_equal(read_image(data), expected)


def test_a_phone_held_upright_is_turned_clockwise():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert_quarters(read_image(saved(np.rot90(quarters()), "JPEG", exif=exif, quality=95)), 3)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0II*\0\x08\0\0\0\xff\xff"])
def test_damaged_metadata_does_not_cost_the_picture(file_format, exif):
    assert_quarters(read_image(saved(quarters(), file_format, exif=exif, quality=95)), 4)


@pytest.mark.parametrize(("file_format", "dtype"), [("PNG", "<u2"), ("TIFF", "<u2"), ("TIFF", ">u2")])
def test_a_16_bit_gradient_survives(file_format, dtype):
    ramp = (np.arange(256) * 257).astype(dtype)[None]
    assert read_image(saved(ramp, file_format))[0].tolist() == [[level] * 3 for level in range(256)]


def test_a_16_bit_image_keeps_its_transparent_level():
    data = saved(np.array([[0, 1000, 65535]], dtype=np.uint16), "PNG", transparency=1000)
    assert read_image(data)[0, :, 3].tolist() == [255, 0, 255]


def test_floats_from_0_to_1_are_black_to_white_and_gaps_are_transparent():
    data = saved(np.array([[0.2, 1, np.nan]], dtype=np.float32), "TIFF")
    assert read_image(data)[0].tolist() == [[51, 51, 51, 255], [255, 255, 255, 255], [0, 0, 0, 0]]
    assert notes(data) == ""


def test_measurements_are_stretched_with_a_note():
    data = saved(np.array([[-100, 100, 900]], dtype=np.int32), "TIFF")
    assert read_image(data)[0, :, 0].tolist() == [0, 51, 255]
    assert "-100 is shown as black, and 900 as white" in notes(data)


@pytest.mark.parametrize(("mode", "file_format"), [("RGBA", "PNG"), ("LA", "PNG"), ("RGBA", "WEBP"), ("RGBA", "TIFF")])
def test_opacity_is_kept(mode, file_format):
    image = Image.fromarray(np.array([[[90, 90, 90, alpha] for alpha in (0, 128, 255)]], dtype=np.uint8))
    pixels = read_image(saved(image.convert(mode), file_format, lossless=True))
    assert pixels[0, :, 3].tolist() == [0, 128, 255]
    assert pixels[0, 2].tolist() == [90, 90, 90, 255]


@pytest.mark.parametrize("file_format", ["PNG", "GIF"])
def test_a_transparent_palette_entry_is_kept(file_format):
    image = Image.fromarray(np.array([[0, 1]], dtype=np.uint8))
    image.putpalette([*RED, *BLUE])
    assert read_image(saved(image, file_format, transparency=0))[0].tolist() == [[*RED, 0], [*BLUE, 255]]


def test_a_transparent_colour_is_kept():
    alpha = read_image(saved(quarters(), "PNG", transparency=WHITE))[8::16, 16::32, 3]
    assert alpha.tolist() == [[255, 255], [255, 0]]


@pytest.mark.parametrize("file_format", ["GIF", "PNG", "WEBP", "TIFF"])
def test_only_the_first_frame_is_used_and_a_note_says_so(file_format):
    later = [Image.new("RGB", (64, 32))]
    data = saved(quarters(), file_format, save_all=True, append_images=later, lossless=True)
    assert_quarters(read_image(data))
    assert "Only the first" in notes(data)


def test_a_cameras_second_picture_is_not_called_a_frame():
    data = saved(quarters(), "MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))], quality=95)
    assert_quarters(read_image(data), 3)
    assert notes(data) == ""


def srgb_profile():
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_colour_profile_is_applied(mode):
    # sRGB under another name, with its red and blue primaries exchanged.
    profile = srgb_profile().replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    profile = profile.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    image = Image.fromarray(quarters()[..., ::-1]).convert(mode, palette=Image.Palette.ADAPTIVE)
    data = saved(image, "PNG", icc_profile=profile)
    assert_quarters(read_image(data), 1)
    assert "converted" in notes(data)


def test_an_srgb_profile_changes_nothing():
    data = saved(quarters(), "PNG", icc_profile=srgb_profile())
    assert_quarters(read_image(data))
    assert notes(data) == ""


def test_a_damaged_profile_is_left_out_with_a_note():
    data = saved(quarters(), "PNG", icc_profile=b"not a profile")
    assert_quarters(read_image(data))
    assert "cannot be used" in notes(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7\n", "holds PDF data"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "cut short"),
        (saved(quarters(), "PPM"), "not a readable JPEG"),
        (saved(Image.new("RGBA", (4, 4)), "PNG"), "Every pixel"),
    ],
    ids=["empty", "pdf", "heic", "ppm", "transparent"],
)
def test_a_refusal_names_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read_image(data)


@pytest.mark.parametrize("file_format", images.FORMATS)
def test_half_a_file_is_called_cut_short(file_format):
    noise = np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8)
    data = saved(noise, file_format)
    with pytest.raises(UserError, match="cut short"):
        read_image(data[: len(data) // 2])


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("file_format", images.FORMATS)
def test_damage_anywhere_gives_pixels_or_a_sentence(file_format):
    rng = np.random.default_rng(1)
    original = np.frombuffer(saved(quarters()[::4, ::4], file_format), dtype=np.uint8)
    refused = 0
    for _attempt in range(60):
        data = original.copy()
        data[rng.integers(len(data), size=2)] = rng.integers(256, size=2)
        try:
            assert read_image(data.tobytes()).shape[2] in (3, 4)
        except UserError:
            refused += 1
    assert refused


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [8001, 12_000, 100_000])
def test_too_many_pixels_are_refused_before_decoding(side, monkeypatch):
    small = saved(quarters(), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: pytest.fail("decoded"))
    with pytest.raises(UserError, match="64 megapixels"):
        read_image(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])


def test_too_many_bytes_are_refused():
    with pytest.raises(UserError, match="50 MB"):
        read_image(saved(quarters(), "PNG").ljust(50 * 2**20 + 1, b"\0"))


def test_samples_are_distinct_and_one_has_soft_transparency():
    pictures = {sample_id: load_sample(sample_id) for sample_id in SAMPLES}
    assert len({picture.digest for picture in pictures.values()}) == 3
    assert pictures["china"].pixels.shape == pictures["flower"].pixels.shape == (427, 640, 3)
    assert {0, 100, 255} <= set(pictures["balloons"].pixels[..., 3].ravel().tolist())


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("kodim03.png", (512, 768, 3)),
        ("kodim23.png", (512, 768, 3)),
        ("Landscape_6.jpg", (1200, 1800, 3)),
        ("basn0g16.png", (32, 32, 3)),
        ("tbbn3p08.png", (32, 32, 4)),
        ("basn6a08.png", (32, 32, 4)),
        ("basn0g01.png", (32, 32, 3)),
        ("pil_sample_cmyk.jpg", (100, 100, 3)),
        ("chi.gif", (240, 320, 3)),
        ("flower.webp", (360, 480, 3)),
    ],
)
def test_real_files_have_the_right_shape(name, shape):
    assert read_image(shared(f"images/{name}").read_bytes()).shape == shape


def test_avif():
    assert_quarters(read_image(saved(quarters(), "AVIF", quality=100, speed=10)), tolerance=4)


@pytest.mark.parametrize(("bits", "row"), [(2, b"\x5f"), (4, b"\x11\xff"), (8, b"\x01\x01\xff\xff")])
def test_the_transparent_grey_is_found_at_any_depth(bits, row):
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", 4, 1, bits, 0, 0, 0, 0),
        b"tRNS": struct.pack(">H", 1),
        b"IDAT": zlib.compress(b"\0" + row),
        b"IEND": b"",
    }
    parts = (struct.pack(">I", len(v)) + k + v + struct.pack(">I", zlib.crc32(k + v)) for k, v in chunks.items())
    assert read_image(b"\x89PNG\r\n\x1a\n" + b"".join(parts))[0, :, 3].tolist() == [0, 0, 255, 255]


def test_heic_is_read_by_a_libheif_that_is_past_cve_2026_84383():
    assert tuple(map(int, pillow_heif.libheif_version().split("."))) >= (1, 23, 4)
    assert Image.OPEN["HEIF"][0].__module__.startswith("pillow_heif")
    assert_quarters(read_image(saved(quarters(), "HEIF", quality=95)), tolerance=4)


def test_a_phones_heic_is_turned_upright_once():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert_quarters(read_image(saved(np.rot90(quarters()), "HEIF", quality=95, exif=exif.tobytes())), tolerance=4)

"""`quantize` beside pngquant and K-means on all pixels.

python -m tests.benchmarks.quantization [looks] [error] [speed] [histogram]

Everything runs on one thread and is timed in processor seconds, which other programs disturb least. pngquant
reads and writes a PNG, so the time set against it includes reading and writing one too.
"""

import io
import os
import resource
import subprocess
import sys
import time
from statistics import mean, median

import numpy as np
from PIL import Image
from sklearn.cluster import KMeans
from ssimulacra2 import compute_ssimulacra2
from threadpoolctl import threadpool_limits

from lib.data.image_samples import load_sample
from lib.data.images import read_image
from lib.data.images.writing import indexed_png, plain_png
from lib.ml.quantization import quantize
from tests.shared import SHARED

SHARED_PHOTOS = ("kodim03.png", "kodim23.png", "Landscape_6.jpg", "flower.webp")
COUNTS = (16, 64, 256)
LEAST_PSNR_GAIN = {4: 0.15, 16: 0.15, 64: 0.15, 256: 0.0}
# By whether both dither, and by the number of colours.
LEAST_SSIMULACRA_GAIN = {False: 1.5, True: 3}
LEAST_SPEED_UP = {(False, 16): 2, (False, 64): 2, (True, 16): 1, (True, 64): 1, (True, 256): 1}


def is_opaque(pixels):
    return pixels.shape[2] == 3


def pictures():
    found = {name: load_sample(name).pixels for name in ("china", "flower", "balloons")}
    for name in SHARED_PHOTOS:
        path = SHARED / "images" / name
        if path.exists():
            found[name] = read_image(path.read_bytes())
        else:
            print(f"{name} is not beside this checkout, and is left out")
    return found


def processor_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(function, *arguments, repeats=3):
    """The function's result and its median time."""
    seconds = []
    for _repeat in range(repeats):
        start = processor_seconds()
        result = function(*arguments)
        seconds.append(processor_seconds() - start)
    return result, median(seconds)


def pngquant(png, n_colors, dither):
    command = ["pngquant", *([] if dither else ["--nofs"]), str(n_colors), "-"]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, input=png, capture_output=True, check=True, env=environment).stdout


def ours(png, n_colors, dither, space):
    result = quantize(read_image(png), n_colors, dither, space)
    return indexed_png(result.palette, result.indices)


def all_pixels(pixels, n_colors):
    """The quicker way to call it: single precision, and one start."""
    return KMeans(n_colors, random_state=0).fit(pixels.reshape(-1, 3).astype(np.float32))


def psnr_of_file(pixels, png):
    """Measured on the written file, without the code under test."""
    errors = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=float) - pixels
    return 10 * np.log10(255**2 / np.mean(errors**2))


def ssimulacra(original, result):
    """As in the reference program, a transparent image gets the worse of its scores on a dark and a light ground."""

    def on(ground, png):
        image = Image.open(io.BytesIO(png)).convert("RGBA")
        return io.BytesIO(plain_png(np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, ground), image))))

    grounds = ["#1a1a1a", "#e6e6e6"] if Image.open(io.BytesIO(original)).mode == "RGBA" else ["black"]
    return min(compute_ssimulacra2(on(ground, original), on(ground, result)) for ground in grounds)


def verdict(label, value, least):
    print(f"{'met   ' if value >= least else 'MISSED'} {label}: {value:.2f} (at least {least})", flush=True)
    return value >= least


def looks(images):
    """Oklab's SSIMULACRA 2 above pngquant's."""
    for dither, least in LEAST_SSIMULACRA_GAIN.items():
        for n_colors in COUNTS:
            gains = []
            for name, pixels in images.items():
                png = plain_png(pixels)
                our_score = ssimulacra(png, ours(png, n_colors, dither, "oklab"))
                gains.append(our_score - ssimulacra(png, pngquant(png, n_colors, dither)))
                print(f"{name:16}{our_score:6.1f} {gains[-1]:+5.1f}")
            yield verdict(f"{n_colors} colours, {dither=}: mean SSIMULACRA 2 above pngquant", mean(gains), least)


def error(images):
    """RGB's PSNR above pngquant's, on the photos."""
    for n_colors, least in LEAST_PSNR_GAIN.items():
        gains = []
        for pixels in filter(is_opaque, images.values()):
            png = plain_png(pixels)
            our_file, their_file = ours(png, n_colors, False, "rgb"), pngquant(png, n_colors, False)
            gains.append(psnr_of_file(pixels, our_file) - psnr_of_file(pixels, their_file))
        yield verdict(f"{n_colors} colours: mean dB above pngquant", mean(gains), least)


def speed(images):
    """The least speed-up over pngquant, of any image in either space."""
    for (dither, n_colors), least in LEAST_SPEED_UP.items():
        speed_ups = []
        for name, pixels in images.items():
            png = plain_png(pixels)
            theirs = timed(pngquant, png, n_colors, dither)[1]
            rgb, oklab = (theirs / timed(ours, png, n_colors, dither, space)[1] for space in ("rgb", "oklab"))
            print(f"{name:16}pngquant {theirs * 1000:5.0f} ms, RGB {rgb:4.1f}x, Oklab {oklab:4.1f}x")
            speed_ups += [rgb, oklab]
        yield verdict(f"{n_colors} colours, {dither=}: least speed-up over pngquant", min(speed_ups), least)


def histogram(images):
    """What clustering the histogram saves over clustering every pixel."""
    for n_colors in (16, 64):
        speed_ups = [
            timed(all_pixels, pixels, n_colors, repeats=1)[1] / timed(quantize, pixels, n_colors)[1]
            for pixels in filter(is_opaque, images.values())
        ]
        yield verdict(f"{n_colors} colours: least speed-up over K-means on all pixels", min(speed_ups), 6)


def main():
    parts, images = {part.__name__: part for part in (looks, error, speed, histogram)}, pictures()
    quantize(images["china"], 4)  # The first call loads native libraries.
    met = [one for name in sys.argv[1:] or parts for one in parts[name](images)]
    return all(met)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(not main())

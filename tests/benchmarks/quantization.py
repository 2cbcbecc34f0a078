"""`quantize` beside `pngquant --nofs` and K-means on all pixels: `python -m tests.benchmarks.quantization`.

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
from threadpoolctl import threadpool_limits

from lib.data.image_files import indexed_png, plain_png
from lib.data.image_samples import load_sample
from lib.data.images import read_image
from lib.ml.quantization import quantize
from tests.shared import SHARED

SHARED_PHOTOS = ("kodim03.png", "kodim23.png", "Landscape_6.jpg", "flower.webp")
LEAST_GAIN = {4: 0.15, 16: 0.15, 64: 0.15, 256: 0.0}
TIMED = (16, 64)


def photos():
    found = {name: load_sample(name).pixels for name in ("china", "flower")}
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


def pngquant(png, n_colors):
    command = ["pngquant", "--nofs", str(n_colors), "-"]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, input=png, capture_output=True, check=True, env=environment).stdout


def ours(png, n_colors):
    result = quantize(read_image(png), n_colors)
    return indexed_png(result.palette, result.indices)


def all_pixels(pixels, n_colors):
    """The quicker way to call it: single precision, and one start."""
    return KMeans(n_colors, random_state=0).fit(pixels.reshape(-1, 3).astype(np.float32))


def psnr_of_file(pixels, png):
    """Measured on the written file, without the code under test."""
    errors = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=float) - pixels
    return 10 * np.log10(255**2 / np.mean(errors**2))


def compare(name, pixels, n_colors):
    """Print one row, and return the gain in dB and the speed-ups over pngquant and over all pixels."""
    png = plain_png(pixels)
    our_file, our_seconds = timed(ours, png, n_colors)
    their_file, their_seconds = timed(pngquant, png, n_colors, repeats=3 if n_colors in TIMED else 1)
    our_psnr, their_psnr = psnr_of_file(pixels, our_file), psnr_of_file(pixels, their_file)
    seconds = timed(quantize, pixels, n_colors)[1]
    line = (
        f"{name:16}{n_colors:4} colours {our_psnr:6.2f} dB {seconds * 1000:4.0f} ms | pngquant "
        f"{our_psnr - their_psnr:+.2f} dB {their_seconds / our_seconds:4.1f}x"
    )
    speed_up = None
    if n_colors in TIMED:
        model, plain_seconds = timed(all_pixels, pixels, n_colors, repeats=1)
        speed_up = plain_seconds / seconds
        plain_psnr = 10 * np.log10(255**2 * pixels.size / model.inertia_)
        line += f" | all pixels {our_psnr - plain_psnr:+.2f} dB {speed_up:5.1f}x"
    print(line, flush=True)
    return our_psnr - their_psnr, their_seconds / our_seconds, speed_up


def verdict(label, value, least):
    print(f"{'met   ' if value >= least else 'MISSED'} {label}: {value:.2f} (at least {least})")
    return value >= least


def main():
    images = photos()
    quantize(images["china"], 4)  # The first call loads native libraries.
    met = []
    for n_colors, least_gain in LEAST_GAIN.items():
        rows = [compare(name, pixels, n_colors) for name, pixels in images.items()]
        gains, over_pngquant, over_all_pixels = zip(*rows, strict=True)
        met.append(verdict("mean dB above pngquant", mean(gains), least_gain))
        if n_colors in TIMED:
            met.append(verdict("least speed-up over pngquant", min(over_pngquant), 1))
            met.append(verdict("least speed-up over K-means on all pixels", min(over_all_pixels), 6))
    return all(met)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(not main())

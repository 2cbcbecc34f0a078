"""Björn Ottosson's Oklab, in which equal distances look about equally different.

The axes are lightness, green to red, and blue to yellow. They are scaled so that black and white lie 442 apart, as
they do in RGB. Exported scripts copy these functions, so each stands alone.
"""

import numpy as np


def to_oklab(rgb: np.ndarray) -> np.ndarray:
    """sRGB levels (n x 3, from 0 to 255) in Oklab, times 442."""
    levels = (np.arange(256) if rgb.dtype == np.uint8 else rgb) / 255
    light = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    if rgb.dtype == np.uint8:
        light = light.take(rgb)  # Looking up whole levels is far quicker than a power for each.
    to_cones = [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
    to_axes = [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
    return np.cbrt(light @ np.transpose(to_cones)) @ (442 * np.transpose(to_axes))


def from_oklab(points: np.ndarray) -> np.ndarray:
    """The sRGB levels of points from `to_oklab`. A colour that sRGB lacks is clipped."""
    to_cones = [
        [1, 0.3963377774, 0.2158037573],
        [1, -0.1055613458, -0.0638541728],
        [1, -0.0894841775, -1.2914855480],
    ]
    to_light = [
        [4.0767416621, -3.3077115913, 0.2309699292],
        [-1.2684380046, 2.6097574011, -0.3413193965],
        [-0.0041960863, -0.7034186147, 1.7076147010],
    ]
    cones = (points / 442 @ np.transpose(to_cones)) ** 3
    light = (cones @ np.transpose(to_light)).clip(0, 1)
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)

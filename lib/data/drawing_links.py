"""A drawing as a parameter of a link. In an address, one that is too large leaves only a fingerprint."""

import base64
import json
import re
import zlib

from lib.data.drawing import CLASSES, MAX_POINTS, Drawing
from lib.errors import UserError

PARAMETER = "drawn"
MOST_UNPACKED_BYTES = 100 * MAX_POINTS
FARTHEST = 1e100


def _as_json(drawing: Drawing) -> bytes:
    """Column by column, which compresses best. A browser gives 1.0 back as 1, so every number is made a float."""
    x, y = drawing.xy.T.tolist()
    classes = "".join(point[2] for point in drawing.points)
    parts = [list(map(float, drawing.box)), float(drawing.reach), x, y, classes]
    return json.dumps(parts, separators=(",", ":")).encode()


def spell(drawing: Drawing) -> str:
    """The value of the parameter."""
    return base64.urlsafe_b64encode(zlib.compress(_as_json(drawing), 9)).decode().rstrip("=")


def fingerprint(text: str) -> str:
    """What stands in an address for a drawing that is too large for it."""
    try:
        count = len(parse(text).points)
    except UserError:
        count = 0
    return f"{count}.{zlib.crc32(text.encode()):08x}"


def left_out(text: str) -> int:
    """The number of points of a drawing that was too large for its link, and otherwise 0."""
    found = re.fullmatch(r"([0-9]{1,4})\.[0-9a-f]{8}", text)
    return int(found[1]) if found else 0


def parse(text: str) -> Drawing:
    """The drawing in a link. Raises UserError if its points are not there."""
    if count := left_out(text):
        raise UserError(
            "This link's drawing has {count:,} points, too many for a link, so they are missing. "
            "Ask its sender for the CSV under “Table and samples”, and upload that.",
            count=count,
        )
    try:
        return _unpacked(text)
    except (ValueError, TypeError, OverflowError, RecursionError, zlib.error):
        raise UserError("This link's drawing is damaged, so its points are missing. Was the link cut short?") from None


def _unpacked(text: str) -> Drawing:
    unpacked = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text + "=="), MOST_UNPACKED_BYTES)
    box, reach, xs, ys, classes = json.loads(unpacked)
    left, right, bottom, top = map(float, box)
    points = tuple(zip(map(float, xs), map(float, ys), classes, strict=True))
    on_canvas = all(left <= x <= right and bottom <= y <= top and name in CLASSES for x, y, name in points)
    has_area = -FARTHEST < left < right < FARTHEST and -FARTHEST < bottom < top < FARTHEST
    if not (on_canvas and has_area and 0 < reach < FARTHEST and len(points) <= MAX_POINTS):
        raise ValueError(text)
    return Drawing(points, (left, right, bottom, top), float(reach))

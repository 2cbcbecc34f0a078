"""The segments in plain sentences: which one matters most, and what sets each apart."""

import re

import numpy as np

from lib.analysis.blocks import Block, heading, say
from lib.analysis.clustering.segments import Segmentation
from lib.data import roles
from lib.data.model import Kind
from lib.formats import formatted, listed
from lib.i18n import N_, _
from lib.ml import preparation
from lib.ml.clustering.profiles import Line

MOST_SEGMENTS, MOST_TRAITS = 6, 3
# A trait lies at least so many standard deviations from all rows.
CLEAR = 0.5
# A segment makes the headline if its share of the total is at least so many times its share of the rows.
OUTSIZED = 1.2
CUSTOMER_NAME = re.compile(r"customer|client|buyer|客户|顾客", re.I)
# For a cluster that lies below all rows, and for one above.
TRAITS = {
    Kind.NUMBER: (N_("low {name}"), N_("high {name}")),
    Kind.DATE: (N_("early {name}"), N_("late {name}")),
    Kind.CATEGORY: (N_("{name} is {value} for only {share}"), N_("{name} is {value} for {share}")),
}


def describe(found: Segmentation, lines: list[Line], totals: np.ndarray | None) -> list[Block]:
    """`totals` are the segments' shares of a total, such as the revenue."""
    if len(found.titles) < 2:
        return []
    portraits = [
        say(
            _(
                "Cluster {title} ({share} of the rows): {traits}.",
                title=title,
                share=percent(share),
                traits=_traits(lines, cluster),
            )
        )
        for cluster, (title, share) in enumerate(zip(found.titles[:MOST_SEGMENTS], _shares(found), strict=False))
    ]
    return [heading(headline(found, totals) or _("What sets each cluster apart")), *portraits]


def _shares(found: Segmentation) -> np.ndarray:
    return found.clustering.sizes[: len(found.titles)] / len(found.clustering.labels)


def percent(share: float) -> str:
    """With a decimal where rounding would say none or all."""
    return formatted(float(share), "z.1%" if 0 < share < 0.01 or 0.99 < share < 1 else "z.0%")


def headline(found: Segmentation, totals: np.ndarray | None) -> str:
    """The segment whose share of the total most exceeds its share of the rows. Losses make such shares misleading."""
    if totals is None or len(found.titles) < 2 or totals.min() < 0:
        return ""
    shares = _shares(found)
    best = int(np.argmax(totals - shares))
    if totals[best] < OUTSIZED * shares[best]:
        return ""
    text = N_("{share} of the rows bring {part} of {name}: cluster {title}")
    if any(CUSTOMER_NAME.search(name) for name in roles.identifiers(found.inputs.source.table)[:1]):
        text = N_("{share} of the customers bring {part} of {name}: cluster {title}")
    parts = {"share": percent(shares[best]), "part": percent(totals[best])}
    return _(text, name=found.total_name, title=found.titles[best], **parts)


def _traits(lines: list[Line], cluster: int) -> str:
    """The columns in which this cluster differs most from all rows."""
    clear = [line for line in lines if abs(line.leanings[cluster]) >= CLEAR]
    by_column: dict[str, str] = {}
    for line in sorted(clear, key=lambda line: -abs(line.leanings[cluster])):
        by_column.setdefault(line.column, _trait(line, cluster))
    return listed(list(by_column.values())[:MOST_TRAITS]) or _("close to the average")


def _trait(line: Line, cluster: int) -> str:
    number = line.numbers[cluster]
    if line.kind == Kind.TIME:
        return _("{name} around {time}", name=line.column, time=preparation.shown(number, line.kind))
    text = TRAITS[line.kind][int(line.leanings[cluster] > 0)]
    return _(text, name=line.column, value=line.value, share=percent(number))

"""The "Segments" tab: what each segment is like, whether the segments are real groups, and how to recognise each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.analysis.blocks import Block, Table, heading, hint, note, table
from lib.analysis.clustering import evidence, marking, portraits
from lib.analysis.clustering.segments import Segmentation
from lib.analysis.computing import Compute
from lib.charts import clusters
from lib.data import roles
from lib.data.model import Kind
from lib.formats import formatted, listed, significant
from lib.i18n import N_, _
from lib.ml import preparation
from lib.ml.clustering import inspection, profiles, rules
from lib.ml.clustering.profiles import Line, Statistic
from lib.ml.clustering.rules import Condition

MOST_LINES, RULE_COLUMNS = 12, 20
LABELS = {
    Statistic.MEAN: N_("{name}, mean"),
    Statistic.MEDIAN: N_("{name}, median"),
    Statistic.SHARE: N_("{name}: {value}, share of rows"),
}


@dataclass(frozen=True)
class Entry:
    """One row of the heat table. It has a cell for each segment, then one for all rows."""

    label: str
    values: Sequence[object]  # for the workbook
    texts: Sequence[str]  # for the screen
    shades: Sequence[str] = ()  # of the segments' cells


def describe(found: Segmentation, compute: Compute) -> list[Block]:
    stable, titles = evidence.overlaps(found, compute), found.titles
    judged = evidence.describe(found, stable, compute)
    if not titles:
        return [*judged, note(*found.inputs.notes)]
    lines, totals = _lines(found, compute), _totals(found, compute)
    entries = _entries(found, lines[:MOST_LINES], totals, stable)
    known = marking.groups(found.inputs, compute)
    heat = Table(
        [_("Cluster"), *titles, _("All rows")],
        [[entry.label, *entry.texts] for entry in entries],
        [["", *entry.shades] for entry in entries],
    )
    is_cut = len(lines) > MOST_LINES or found.clustering.count > len(found.titles)
    return [
        *portraits.describe(found, lines, totals),
        heat,
        note(*_heat_notes(found, lines)),
        hint(is_cut and _("The download has all of them.")),
        *judged,
        heading(_("How to recognise each")),
        table(_recognition_header(), _recognition(found, lines, compute)),
        note(
            _("A rule picks out a cluster with up to three questions. The shares show how well it does that."),
            _("Typical members are the rows closest to the rest of their cluster."),
        ),
        *(marking.against_clusters(found.inputs, known, found.clustering.labels, titles) if known else []),
        note(*found.inputs.notes, *evidence.notes(found)),
    ]


def sheets(found: Segmentation, compute: Compute) -> dict[str, pd.DataFrame]:
    """Both tables for the workbook, with every line and with numbers as numbers."""
    if not found.titles:
        return {}
    lines = _lines(found, compute)
    entries = _entries(found, lines, _totals(found, compute), evidence.overlaps(found, compute))
    header = [_("Cluster"), *found.titles, _("All rows")]
    return {
        _("Profile"): pd.DataFrame([[entry.label, *entry.values] for entry in entries], columns=header, dtype=object),
        _("Rules"): pd.DataFrame(_recognition(found, lines, compute), columns=_recognition_header()),
    }


def _shares(label: str, shares: Sequence[float], shades: Sequence[str] = ()) -> Entry:
    return Entry(label, shares, [portraits.percent(share) for share in shares], shades)


def headline(found: Segmentation, compute: Compute) -> str:
    """Which segment brings the most, or "" if none stands out."""
    return portraits.headline(found, _totals(found, compute))


def _totals(found: Segmentation, compute: Compute) -> np.ndarray | None:
    """Each segment's share of the total, such as the revenue, if one is chosen."""
    table = found.inputs.source.table
    return compute(profiles.shares_of_total, table, found.total, found.clustering.labels) if found.total else None


def _entries(
    found: Segmentation, lines: list[Line], totals: np.ndarray | None, stable: np.ndarray | None
) -> list[Entry]:
    """The heat table: how large each segment is, its share of the total, its `lines`, and how stable it is."""
    count, labels = len(found.titles), found.clustering.labels
    sizes = [*found.clustering.sizes[:count].tolist(), len(labels)]
    entries = [
        Entry(_("Rows"), sizes, [formatted(size) for size in sizes]),
        _shares(_("Share of rows"), [size / len(labels) for size in sizes]),
    ]
    if totals is not None:
        entries.append(_shares(_("{name}, share", name=found.total_name), [*totals.tolist(), 1.0]))
    entries += [_entry(found, line) for line in lines]
    if stable is not None:
        means = stable[:count].tolist()
        entries.append(Entry(_("Stability"), [*means, None], [*(formatted(mean, ".2f") for mean in means), ""]))
    return entries


def _lines(found: Segmentation, compute: Compute) -> list[Line]:
    """Describe the features, and also the class columns that the clustering left out."""
    source, kinds = found.inputs.source.table, found.inputs.points.kinds
    reasons = roles.features(source, clustering=True).reasons
    unseen = {name: Kind.CATEGORY for name, why in reasons.items() if why == "class" and name not in kinds}
    return compute(profiles.describe, source, {**kinds, **unseen}, found.clustering.labels)


def _entry(found: Segmentation, line: Line) -> Entry:
    label = _(LABELS[line.statistic], name=line.column, value=line.value)
    if line.column not in found.inputs.points.kinds:
        label += " *"
    numbers, shades = line.numbers.tolist(), clusters.heat(line.leanings)
    if line.statistic == Statistic.SHARE:
        return _shares(label, numbers, shades)
    if line.kind == Kind.NUMBER:
        span = float(np.ptp(line.numbers))
        return Entry(label, numbers, [significant(number, within=span) for number in numbers], shades)
    texts = [preparation.shown(number, line.kind) for number in numbers]
    # A time of day is neither high nor low.
    return Entry(label, texts, texts, () if line.kind == Kind.TIME else shades)


def _heat_notes(found: Segmentation, lines: list[Line]) -> list[str]:
    said = [_("The columns that differ most come first. Orange means higher than in all rows, and blue lower.")]
    if any(line.column not in found.inputs.points.kinds for line in lines[:MOST_LINES]):
        said.append(_("A * marks a column that the clustering did not see."))
    if len(lines) > MOST_LINES:
        said.append(_("These are the first {count} of {all} lines.", count=MOST_LINES, all=len(lines)))
    if found.clustering.count > len(found.titles):
        said.append(_("These are the {count} largest clusters.", count=len(found.titles)))
    return said


def _recognition_header() -> list[str]:
    return [
        _("Cluster"),
        _("Rule"),
        _("Members that fit the rule"),
        _("Fitting rows that are members"),
        _("Typical members"),
    ]


def _recognition(found: Segmentation, lines: list[Line], compute: Compute) -> list[list[str]]:
    points, labels = found.inputs.points, found.clustering.labels
    telling = dict.fromkeys(line.column for line in lines if line.column in points.kinds)
    kinds = {name: points.kinds[name] for name in list(telling)[:RULE_COLUMNS]}
    learnt = compute(rules.find, found.inputs.source.table, kinds, labels)
    typical = compute(inspection.typical_members, points, labels, len(found.titles))
    rows = []
    for title, rule, members in zip(found.titles, learnt, typical, strict=True):
        cells = ["–"] * 3
        if rule:
            cells = [
                _(" and ").join(map(_worded, rule.conditions)),
                portraits.percent(rule.coverage),
                portraits.percent(rule.precision),
            ]
        rows.append([title, *cells, listed(points.called(members))])
    return rows


def _worded(condition: Condition) -> str:
    name, value = condition.column, condition.value
    if condition.kind == Kind.CATEGORY:
        text = N_("{name} is {value}") if condition.holds else N_("{name} is not {value}")
        return _(text, name=name, value=value)
    # A threshold keeps all its digits, so that the rule as written is the one that was measured.
    shown = f"{value:,.15g}" if condition.kind == Kind.NUMBER else preparation.shown(value, condition.kind)
    return f"{name} {'>' if condition.holds else '≤'} {shown}"

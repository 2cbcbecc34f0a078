"""Your table: its size, what reading it left out or doubted, and what each column holds."""

from dataclasses import dataclass, replace

import pandas as pd

from lib.analysis import assumptions, columns, sources
from lib.analysis.blocks import Block, Cure, Text, heading, note
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis, Family
from lib.analysis.logs import Ahead
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.analysis.shaping import Steps
from lib.analysis.sources import Source
from lib.charts import distributions as charts
from lib.data import distributions, roles
from lib.data.columns import hours
from lib.data.model import Kind, Table
from lib.data.tables import ReadTable
from lib.formats import listed
from lib.i18n import _

BARS = 5


@dataclass(frozen=True)
class Settings:
    """This page has none besides those of its table."""


def analyse(source: Source, settings: Settings, compute: Compute) -> Result:
    table, offer = source.table, roles.features(source.table)
    gaps = _("Empty cells, and marks such as ? or NA among numbers. The models fill them in.")
    headline = [
        Score("rows", _("Number of rows"), len(table.frame)),
        Score("columns", _("Number of columns"), len(table.kinds)),
        Score("missing", _("Missing cells"), int(table.frame.isna().sum().sum()), gaps),
    ]
    left_out = [_(columns.REASONS[why], name=name) for name, why in offer.reasons.items()]
    findings = sentences(
        _(
            "The models can use {used} of the {count} {count:column|columns}.",
            used=len(offer.default),
            count=len(table.kinds),
        ),
        left_out and _("Left out: {names}.", names=listed(left_out)),
        source.id != sources.UPLOAD and _("This is a sample."),
    )
    if source.id != sources.UPLOAD:
        findings.append(Finding(_("Upload a table to see how it is read."), hint=True))
    if isinstance(table, ReadTable):
        why = _("Titles, empty lines, repeated headers and totals are not rows of data.")
        headline.append(Score("dropped", _("Lines dropped"), table.lines_dropped, why))
        findings += sentences(*_layout(table))
    findings += [*source.advice, *_way_to_predict(source)]
    last = (offer.default or list(table.kinds))[-1]
    tab = Tab(_("Columns"), lambda: [heading(last), *column_card(table, last)])
    return Result(
        headline=headline,
        findings=findings,
        assumptions=assumptions.of_table(source),
        tabs={"picture": tab},
        model=source,
        make_rows=table.written.copy,
    )


def _way_to_predict(source: Source) -> list[Finding]:
    if not (offer := source.offer_to_look_ahead) or not offer.cure:
        return []
    link = columns.carried(source, FAMILY.settings, **offer.cure.changes)
    return [replace(offer, cure=Cure(offer.cure.label, link, "svm"))]


def _layout(table: ReadTable) -> list[object]:
    """Why the table starts where it does, and what was dropped. Doubts come later, as advice."""
    start, names = table.guesses.get("skip"), table.guesses.get("header")
    return [
        table.skip and start and str(start.reason),
        names and names.sure and str(names.reason),
        table.dropped and _("Lines dropped: {reasons}.", reasons=listed([*map(str, table.dropped)])),
    ]


def column_card(table: Table, name: str) -> list[Block]:
    """A column's distribution, and its missing and distinct values."""
    kind, values, distinct = table.kinds[name], table.frame[name], roles.distinct(table)[name]
    reason = roles.features(table).reasons.get(name)
    missing = int((pd.isna(hours(values)) if kind == Kind.TIME else values.isna()).sum())
    facts = [_("Missing: {missing:,}. Distinct: {distinct:,}.", missing=missing, distinct=distinct)]
    if name in table.descriptions:
        facts.insert(0, _("“{description}”.", description=table.descriptions[name][:200]))
    if kind == Kind.CATEGORY and distinct > BARS:
        facts.append(_("The chart shows the {count} most common values.", count=BARS))
    if reason == "constant":
        facts.append(_("This column has the same value in every row, so the models leave it out."))
    elif reason:
        facts.append(_("The models do not use this column, but it stays in downloads."))
    return [_distribution(table, name, used=not reason), note(*facts)]


def _distribution(table: Table, name: str, *, used: bool) -> Block:
    kind, values = table.kinds[name], table.frame[name]
    if kind == Kind.NUMBER:
        return charts.histogram(distributions.histogram(values.to_numpy(float)), used=used)
    if kind == Kind.TIME:
        return charts.histogram(distributions.by_hour(hours(values)), used=used)
    if kind == Kind.CATEGORY:
        return charts.bars(distributions.commonest(values, BARS), used=used)
    examples = table.written[name].dropna().head(1000).astype("str").drop_duplicates().head(3)
    return Text("\n".join([*(" ".join(text.split())[:26] for text in examples), "…"]), "formula")


FAMILY = Family("table", "table", (sources.ReadingOptions, sources.Sampling, Steps, Ahead), sources.source)
ANALYSIS = Analysis(FAMILY, "entrance", Settings, analyse, card="data=stadium")

"""Your table: how the file was read, and what each column holds."""

import streamlit as st

from lib.data import roles
from lib.data.answers import with_columns
from lib.data.tables import ReadTable
from lib.i18n import _
from lib.ui import columns, downloads, link, page, reading, run, sources, table_panels

MOST_NOTES = 3

page.start(_("Your table"))
try:
    source = sources.table(default="entrance")
finally:
    retrying = reading.second_try()
table = source.table
upload = table if isinstance(table, ReadTable) else None
if upload and not retrying:
    reading.settings(upload)

scores = page.scores(
    page.Score(_("Number of rows"), len(table.frame)),
    page.Score(_("Number of columns"), len(table.kinds)),
    page.Score(
        _("Missing cells"),
        int(table.frame.isna().sum().sum()),
        _("Empty cells, and marks such as ? or NA among numbers. The models fill them in."),
    ),
)

offer = roles.features(table)
left_out = [_(columns.REASONS[why], name=name) for name, why in offer.reasons.items()]
page.say(
    _("The models can use {used} of the {count} columns.", used=len(offer.default), count=len(table.kinds)),
    left_out and _("Left out: {names}.", names=columns.listed(left_out)),
    not upload and _("This is a sample. Upload a table in the sidebar to see how it is read."),
)

if isinstance(table, ReadTable):
    why = _("Titles, empty lines, repeated headers and totals are not rows of data.")
    page.score(page.Score(_("Lines dropped"), table.lines_dropped, why), scores)
    if table.dropped:
        page.note(_("Lines dropped: {reasons}.", reasons=columns.listed([*map(str, table.dropped)])))
    for doubt in table.notes[:MOST_NOTES]:
        page.advice(doubt)
    if more := table.notes[MOST_NOTES:]:
        with st.expander(_("More notes ({count})", count=len(more))):
            for doubt in more:
                st.markdown(run.plain(doubt))

table_panels.preview(table)
table_panels.cards(table, editable=upload is not None)

with st.container(horizontal=True, vertical_alignment="center"):
    chosen = link.only(*sources.TABLES.reading, "file", "seed", "n_samples", "noise") | {"data": [source.id]}
    link.to("kmeans", _("Find clusters in it"), chosen)
    if roles.default_class(table):
        link.to("svm", _("Predict a class"), chosen)
    downloads.table_buttons(lambda: with_columns(table, {}), f"{source.stem}_clean")

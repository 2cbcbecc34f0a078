"""Reports as students hand them in, and the sheet that is made of them."""

import html
import io
import json

import openpyxl

from lib.export.homework import carried


def page(student, given, course="Orchards *102*", saved="2027-01-04 10:00:00+00:00", body="", **more):
    """A report that was written by hand. Each of `given` is a lesson, a number, a question, an answer and a link."""
    names = ("lesson_id", "number", "question", "text", "link")
    answers = [dict(zip(names, one, strict=True)) for one in given]
    entries = {"version": 1, "course": course, "student": student, "saved": saved, "given": answers, **more}
    return f'<html><head>{carried.TAG}{html.escape(json.dumps(entries))}"></head><body>{body}</body></html>'.encode()


def sheets(data):
    """By title, each sheet's rows as dictionaries. No cell may be a formula."""
    found = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(data)):
        assert "f" not in {cell.data_type for row in sheet.iter_rows() for cell in row}
        header, *rows = sheet.values
        found[sheet.title] = [dict(zip(header, row, strict=True)) for row in rows]
    return found

"""Every text that users read, and the catalogues that translate them.

`python -m tests.catalogue` adds new texts to each catalogue, untranslated, and removes those that are gone.
"""

import ast
from functools import cache

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from lib import lessons
from lib.export.scripts.writing import COMMENT, TEMPLATES
from lib.i18n import LANGUAGES, LOCALES
from tests.shared import ROOT

MARKS = {"_", "N_", "Message", "UserError"}
SOURCES = sorted([*(ROOT / "lib").rglob("*.py"), *(ROOT / "pages").glob("*.py")])
TRANSLATED = [code for code in LANGUAGES if code != "en"]


@cache
def marked():
    """Each marked expression and its file. Babel's own extractor misses those in f-strings before Python 3.12."""
    return [
        (node.args[0], path.relative_to(ROOT).as_posix())
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKS
    ]


def texts():
    """Each English template, and the files that use it."""
    found = {}
    for node, path in sorted(marked(), key=lambda pair: (pair[1], pair[0].lineno)):
        if isinstance(node, ast.Constant):
            found.setdefault(node.value, set()).add(path)
    for template in sorted(TEMPLATES.glob("*.py")):
        for _mark, comment in COMMENT.findall(template.read_text(encoding="utf-8")):
            found.setdefault(comment, set()).add(template.relative_to(ROOT).as_posix())
    for one in lessons.explanations().values():
        for text in (*(step.text for step in one.steps), one.symbols, one.use, one.avoid, *one.words):
            found.setdefault(text, set()).add("data/learn.toml")
    for lesson in lessons.load():
        for text in (lesson.title, lesson.question, lesson.attempt, lesson.notice, *(one.text for one in lesson.ask)):
            found.setdefault(text, set()).add("data/lessons.toml")
    found.setdefault(lessons.built_in().ending, set()).add("data/lessons.toml")
    return found


def translations(code):
    with (LOCALES / f"{code}.po").open("rb") as file:
        return {entry.id: entry.string for entry in read_po(file) if entry.id}


def update(code):
    known, catalogue = translations(code), Catalog()
    for text, paths in texts().items():
        catalogue.add(text, known.get(text, ""), [(path, None) for path in sorted(paths)]).flags.clear()
    with (LOCALES / f"{code}.po").open("wb") as file:
        file.write(
            f'msgid ""\nmsgstr ""\n"Language: {code}\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n\n'.encode()
        )
        write_po(file, catalogue, width=None, omit_header=True)


if __name__ == "__main__":
    for code in TRANSLATED:
        update(code)
        print(code, "untranslated:", sum(not text for text in translations(code).values()))

import re

import pytest

from lib.analysis.catalogue import PAGES as CATALOGUE
from lib.i18n import _, in_language
from tests import walkthroughs
from tests.shared import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted((ROOT / "docs/method").glob("*.md"))]
EXAMPLES = {
    f"{page.relative_to(ROOT)} {number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_runs_and_checks_its_result(name):
    assert "assert " in EXAMPLES[name]
    exec(EXAMPLES[name], {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", *sorted(walkthroughs.FOLDER.glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists() and (not heading or heading in anchors(target)), f"{file}#{heading}"


def test_the_chinese_walkthrough_has_the_labels_of_the_one_that_a_browser_follows():
    translated = [in_language("zh", _, label) for label in walkthroughs.bold_labels("student")]
    assert walkthroughs.bold_labels("student.zh") == translated


def test_each_picture_of_the_walkthroughs_is_shown():
    assert {file.name for file in walkthroughs.FOLDER.glob("*.png")} == walkthroughs.pictures()


def documented_parameters():
    """The default's cell of each parameter of each page, from the manual's tables of links."""
    tables = [path for path, page in CATALOGUE.items() if page.analysis.family.data == "table"]
    models = [path for path in tables if "features" in CATALOGUE[path].analysis.parameters]
    groups = {"all": list(CATALOGUE), "table pages": tables, "model pages": models}
    manual = (ROOT / "docs/links.md").read_text(encoding="utf-8")
    found = {path: {} for path in CATALOGUE}
    for rows in re.findall(r"\| Page \| Parameter \| Default \| Values \|\n.*\n((?:\|.*\n)+)", manual):
        for row in rows.splitlines():
            pages, names, default = (cell.strip() for cell in row.split("|")[1:4])
            if pages:
                paths = groups.get(pages) or re.findall(r"`/(\w+)`", pages)
            for path in paths:
                found[path] |= dict.fromkeys(re.findall(r"`(\w+)`", names), default)
    return found


@pytest.mark.parametrize("path", CATALOGUE)
def test_the_manual_lists_each_declared_parameter_with_its_default(path):
    documented, declared = documented_parameters()[path], CATALOGUE[path].analysis.parameters
    assert set(documented) == set(declared)
    for name, cell in documented.items():
        setting = declared[name]
        if spelled := re.fullmatch("`(.*)`", cell):
            assert setting.parse_all([spelled[1]]) == setting.default, name
        else:
            assert not setting.default, name

"""What the walkthroughs in the manual tell their readers to use."""

import re

from tests.shared import ROOT

FOLDER = ROOT / "docs" / "walkthroughs"


def text_of(name):
    return (FOLDER / f"{name}.md").read_text(encoding="utf-8")


def bold_labels(name):
    return [" ".join(label.split()) for label in re.findall(r"\*\*(.+?)\*\*", text_of(name), re.DOTALL)]


def pictures():
    """The file names of all that are shown."""
    return {name for page in FOLDER.glob("*.md") for name in re.findall(r"\]\(([^)]+\.png)\)", text_of(page.stem))}

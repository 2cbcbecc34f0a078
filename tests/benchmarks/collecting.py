"""How long it takes to collect a class's reports, by the command and in the app. The target is 30 s for 150.

Each report has four answers on two screens. The first screen has a value of C that no other student has, and the
second is one of 30. Every file is as large as a real report on such screens.

Run with `python -m tests.benchmarks.collecting [count]`.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lib import report, run
from lib.data import courses
from tests.browser import app
from tests.courses import STORED_2
from tests.homework import page, sheets
from tests.shared import ROOT

TARGET_SECONDS = 30


def hand_in(folder, count):
    courses.serve(STORED_2)
    first, second = courses.served().lessons.values()
    body = report(run(first.link), run("/kmeans?data=moons"))
    for at in range(count):
        own = f"/{first.link.replace('C=10', f'C={0.1 + at / 7:.3f}')}"
        shared = f"/kmeans?data={('moons', 'blobs', 'wine')[at % 3]}&n_clusters={2 + at % 10}"
        texts = ["The margin widens, because mistakes cost less. " * 5, first.ask[1].choices[at % 2], f"{39 + at % 3}"]
        given = [(first.id, number, first.ask[number].text, text, own) for number, text in enumerate(texts)]
        given.append((second.id, 0, second.ask[0].text, "Pears", shared))
        (folder / f"{at}.html").write_bytes(page(f"Student {at}", given, body=body))


def by_the_command(folder):
    command = [sys.executable, "-m", "lib.launch", "collect", folder, "-o", out := folder.parent / "marks.xlsx"]
    began = time.monotonic()
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - began, out.read_bytes()


def in_the_app(folder):
    """From choosing the files, on a server that has just started, until the sheet is saved."""
    with app.serve() as server, app.chromium() as browser:
        tab = browser.new_page(locale="en-US")
        tab.set_default_timeout(4 * app.PATIENCE_MS)
        app.visit(tab, server, "/collect")
        app.upload(tab, STORED_2 / courses.FILE_NAME, nth=1)
        files, began = sorted(folder.iterdir()), time.monotonic()
        tab.locator("input[type=file]").first.set_input_files(files)
        tab.get_by_text(f"Reports collected: {len(files)}.").wait_for()
        data = app.downloaded(tab, "Download Excel")
        return time.monotonic() - began, data


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 150
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "reports")).mkdir()
        hand_in(folder, count)
        for way in (by_the_command, in_the_app):
            seconds, data = way(folder)
            rows = sheets(data)["Marks"]
            assert len(rows) == count and all(
                row["1.3 mark"] and row["1.1 scores"] and row["2.1 scores"] for row in rows
            )
            verdict = "met" if seconds < TARGET_SECONDS else "MISSED"
            print(f"{way.__name__}: {count} reports in {seconds:.1f} s ({verdict})", flush=True)


if __name__ == "__main__":
    main()

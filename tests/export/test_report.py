import ast
import base64
import html
import json
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest

from lib import read_table, report, run
from lib.analysis.catalogue import PAGES
from lib.errors import UserError
from lib.export import frames, scripts
from lib.export.report import comparison, document, live, paper, provenance
from lib.export.report.exhibit import Answer, Exhibit
from tests.analysis.reading import default_result
from tests.shared import ROOT

HOSTILE = "</script><img src=x onerror=alert(1)>"


def words(page):
    return html.unescape(re.sub(r"(<[^>]+>)+", " ", page.partition("<body>")[2] or page))


def compared(*results):
    """The cells of each row by its label, with stars around those that are marked."""
    table = re.sub("</?mark>", "*", comparison.side_by_side([Exhibit.of(result) for result in results]))
    rows = {}
    for label, cells in re.findall(r'<th scope="row">(.*?)</th>(.*?)</tr>', table):
        rows.setdefault(label, []).extend(re.findall("<td>(.*?)</td>", cells))
    return rows


def test_steps_go_by_the_names_that_the_page_gives_them():
    rows = compared(
        run("/linear?data=moons&where=x > 0&derive=z = x * y"), run("/linear?data=moons&where=x > 0.5&derive=z = x")
    )
    assert rows["Keep rows"] == ["x &gt; 0", "*x &gt; 0.5*"] and "New column" in rows


def stage_of(page):
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', page)[1])


def points(name="x", shift=0):
    return pd.DataFrame({name: [0, 1, 2, 10, 11, 12 + shift], "y": [0.5, 1.5, 0.7, 9.5, 8.2, 9.9]})


@pytest.mark.parametrize("path", PAGES)
def test_every_page_is_reported_with_its_scores_findings_link_and_script(path):
    result = default_result(path)
    text = words(report(result, tabs=[]))
    wanted = [*(f"{score.label} {score.text}" for score in result.headline), *map(str, result.findings), f"/{path}"]
    if len(result.tabs) > 1:
        wanted.append(scripts.script(result).text)
    hints = [finding.text for finding in result.findings if finding.hint]
    assert [part for part in wanted if (part in text) == (part in hints)] == []


def test_a_still_report_has_its_pictures_and_tables_and_needs_nothing():
    page = report(run("/svm?data=moons&n_samples=40"))
    drawings = [base64.b64decode(found) for found in re.findall(r'svg\+xml;base64,(.*?)"', page)]
    assert {"x\u200b", "y\u200b"} <= set(ElementTree.fromstring(drawings[0]).itertext())
    assert "support vectors" in page and "Recall" in page
    assert "Rows for training: 30. For testing: 10." in page
    assert not re.findall(r'<script|<button|<div data-figure|src="(?!data:)|@import|Drag a point', page)


@pytest.mark.parametrize(
    "link",
    ["/kmeans?tab=steps", "/kmeans?tab=steps&init=placed", "/trees", "/agglomerative", "/quantization?data=balloons"],
)
def test_paper_does_not_ask_for_gestures(link):
    result = run(link)
    blocks = result.tabs[Exhibit.of(result).shown_tabs[0]].blocks()
    on_screen, on_paper = (words(frames.panel(shown).html) for shown in (blocks, paper.inert(blocks, scripted=False)))
    assert re.search("(?i)drag|click", on_screen) and not re.search("(?i)drag|click", on_paper)


def test_differences_are_marked_and_agreeing_details_are_left_out_of_the_table():
    rows = compared(run("/svm?data=moons"), run("/svm?data=moons&C=10&kernel=poly"), run("/svm?data=moons&seed=3"))
    assert rows["C"] == ["1", "*10*", "1"]
    assert rows["Degree"] == ["–", "3", "–"]
    assert rows["Seed"] == ["0", "0", "*3*"]
    assert "Test share" not in rows and "Page" not in rows


def test_two_files_of_one_name_are_not_compared_and_a_seventh_pin_is_still_compared_with_the_first():
    same, other = run("/kmeans?n_clusters=2", points()), run("/kmeans?n_clusters=2", points(shift=1))
    assert compared(same, other) == {}
    assert compared(*[same] * 6, run("/kmeans?n_clusters=3", points()))["Clusters"] == ["2"] * 6 + ["*3*"]


def test_only_results_on_the_same_data_and_task_share_a_table():
    links = ["svm?data=moons", "kmeans?data=moons", "trees?data=moons", "svm?data=circles", "svr?data=moons&target=y"]
    exhibits = [Exhibit.of(run(link)) for link in [*links, "dbscan?data=moons"]]
    tables = re.findall("<table>.*?</table>", comparison.side_by_side(exhibits))
    assert [re.findall(r"<th>(\d)", table) for table in tables] == [["1", "3"], ["2", "6"]]
    assert "<td>–</td>" not in tables[0] and "Depth: 3" in tables[0]


def test_notes_and_findings_come_first_and_the_method_is_folded_away():
    results = run("/kmeans?n_clusters=2", points()), run("/dbscan", points())
    page = report(*results, notes="*Call* them:\n\n- <b>today</b>", tabs=["segments"])
    body, appendix = page.partition("<body>")[2].split('<details class="appendix">')
    parts = ["<em>Call</em>", "<li>&lt;b&gt;today", "2. DBSCAN</h2>", "Compared on", "1. K-means, in detail"]
    assert sorted(parts, key=body.index) == parts
    assert all(part in appendix and part not in body for part in ["Seed: 0", "/kmeans?", "import pandas"])


def test_the_opening_says_which_segment_brings_the_most():
    frame = pd.DataFrame({"revenue": [9.5, 10.5] * 20 + [99.5, 100.5] * 2})  # 400 in each group
    result = run("/kmeans?n_clusters=2&log=false", frame)
    opening = report(result, result, tabs=["segments"]).partition("in detail")[0]
    assert "9% of the rows bring 50% of revenue: cluster 2" in opening


def test_an_answer_has_only_the_tab_that_it_was_given_on_and_its_lessons_title():
    exhibit = Exhibit.of(run("/svm?n_samples=40&tab=report"), answers=[Answer("margin", 0, "Why?", "So")])
    assert (exhibit.shown_tabs, exhibit.name) == (["report"], "The widest road")
    page = document.write(document.Cover(), [exhibit, Exhibit.of(run("/kmeans"), tabs=[])])
    assert page.index("<h3>Quality") < page.index("2. K-means")


def test_a_setting_without_a_control_is_not_named_as_in_the_link():
    result = run("/svm?data=centre&confidence=true&probe=5,5&probe=5,9&curve=lift&moved=1:1:5")
    line = comparison.in_a_line(comparison.settings(result).values())
    assert "Probes: 2" in line and "moving points: 1" in line and not re.search("probe:|curve|moved", line)


def test_every_sentence_of_a_tab_that_asks_for_a_gesture_is_a_hint():
    gesture = re.compile(r"(^|\. )(Drag|Click|Tap|Point at) ")
    found, hinted = set(), set()
    for path in [*(ROOT / "lib/analysis").rglob("*.py"), *(ROOT / "lib/charts").rglob("*.py")]:
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call):
                parts = {part for part in ast.walk(call) if isinstance(part, ast.Constant)}
                is_hint = ast.unparse(call.func).lower().endswith("hint")
                (hinted if is_hint else found).update(part for part in parts if gesture.search(str(part.value)))
    helps = {setting.help for page in PAGES.values() for setting in page.analysis.parameters.values()}
    refusals = {part.value for part in found if "on the canvas" in part.value}
    assert hinted and {part.value for part in found - hinted} - helps - refusals == set()


@pytest.mark.parametrize(
    ("link", "hint"),
    [
        ("/svm?n_samples=40", "Drag a point"),
        ("/agglomerative?n_samples=40", "drag it"),
        ("/recommender?visitor=true", "Rate a few"),
    ],
)
def test_a_hint_is_on_the_screen_and_not_on_paper(link, hint):
    result = run(link)
    blocks = result.tabs["picture"].blocks()
    assert hint in frames.head(result) + frames.panel(blocks).html
    assert hint not in paper.head(result) + frames.panel(paper.inert(blocks, scripted=True)).html


def test_how_a_file_was_read_and_what_is_given_away():
    result = run("/kmeans?n_clusters=2", read_table(b"a;b\n1,5;1\n1,7;2\n9,1;8\n9,2;9\n", "shop.csv"))
    assert "shop.csv: 4 rows and 2 columns. Read with UTF-8, separator “;”, decimal mark “,”" in report(result, tabs=[])
    still, playing = (provenance.disclosure([Exhibit.of(result, live=choice)]) for choice in (False, True))
    assert "shop.csv" in still[0] and playing[:1] == still and "exact values" in playing[1]
    assert "only sample data" in provenance.disclosure([Exhibit.of(run("/kmeans"), live=True)])[0]


def test_the_report_is_in_the_language_of_the_first_result():
    page = report(run("/kmeans?lang=zh"), run("/kmeans?n_clusters=2"), tabs=[])
    assert '<html lang="zh">' in page and "<h1>报告</h1>" in page and "n_clusters=2&amp;lang=zh" in page
    assert "<dt>Silhouette" not in page


def test_users_text_stays_text_and_a_live_pin_has_the_apps_frames():
    data = points(HOSTILE)
    page = report(run("/kmeans?n_clusters=2", data), title=HOSTILE, author=HOSTILE, notes=HOSTILE, live=True)
    assert "<img src=x" not in page and page.count("</script>") == 3
    assert words(page).count(HOSTILE) >= 4
    stage, app = stage_of(page), frames.frame(run("/kmeans?n_clusters=3", data), "picture")
    assert re.findall("<b>(.*?)</b>", stage["frames"]["3"]["head"]) == re.findall("<b>(.*?)</b>", app.head)
    assert stage["frames"]["3"]["body"]["figures"][0]["data"] == app.body.figures[0]["data"]
    assert app.body.parts.items() <= stage["parts"].items()


def test_a_live_pin_keeps_fewer_stops_than_outgrow_its_room():
    exhibit = Exhibit.of(run("/svm?data=moons&n_samples=40"), live=True)
    shown = live.stage(exhibit, "picture", 60_000)
    stops = stage_of(shown)["slider"]["stops"]
    assert len(shown.encode()) < 62_000 and f"has {len(stops)} of" in shown
    every = exhibit.slider.setting.stops()
    assert {every[0], "1", every[-1]} <= set(stops) < set(every)


def test_any_number_of_the_first_stops_covers_the_range():
    assert live.coarse_to_fine(list("abcdefghi"), "a")[:5] == list("aiecg")
    chance = random.Random(0)
    for _ in range(20):
        stops = [str(at) for at in range(chance.randint(1, 40))]
        first = chance.choice(stops)
        order = live.coarse_to_fine(stops, first)
        assert order[0] == first and sorted(order, key=int) == stops


@pytest.mark.parametrize(("links", "choices"), [([], {}), ([None], {}), (["/kmeans"], {"tabs": ["pictur"]})])
def test_bad_arguments_are_refused(links, choices):
    with pytest.raises(UserError):
        report(*[link and run(link) for link in links], **choices)


def test_it_needs_no_streamlit():
    code = "import sys, lib; lib.report(lib.run('/table'), tabs=[]); assert 'streamlit' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0

import re

from lib.work import pins
from lib.work.actions import Choose, EditPin, SaveAnswers
from tests.pages import driver
from tests.pages.driver import by_menu, checked, downloaded, open_page, press, slide, words

FIRST = ("points.csv", b"a,b\n1,1.5\n2,1.1\n1,2.2\n9,8.4\n8,9.1\n9,9.3\n")
SECOND = ("points.csv", FIRST[1] + b"20,20.5\n21,20.1\n")


def visit_of(app):
    return app.session_state["visit"]


def row(app, label):
    cells = re.search(f'<th scope="row">{re.escape(label)}</th>(.*?)</tr>', driver.markup(app))[1]
    return re.findall(r">([^<]+)<", cells)


def test_pins_are_annotated_reordered_removed_and_brought_back():
    app = press(open_page("kmeans", n_clusters=2), "Pin")
    assert "Pin" not in [button.label for button in app.button]
    app = by_menu(press(slide(app, "n_clusters", 5), "Pin"), "report")
    assert row(app, "Clusters") == ["2", "5"]
    driver.write(app, "Note", "Too *few* <b>")
    assert row(press(app, "↓"), "Clusters") == ["5", "2"]
    assert re.findall(r"Clusters: (\d)", words(press(app, "Remove"))) == ["2"]
    assert row(press(app, "Undo"), "Clusters") == ["5", "2"]
    for pin in pins.every(driver.work(app)):
        visit_of(app).act(EditPin(pin.id, {"tabs": []}))
    page = downloaded(app, "Download report").decode()
    assert page.index("<h2>2. K-means</h2>") < page.index("<p>Too <em>few</em> &lt;b&gt;</p>")


def test_a_pin_keeps_its_upload_when_another_takes_its_place():
    app = press(slide(open_page("kmeans", FIRST), "n_clusters", 2), "Pin")
    before = driver.scores(app)
    app = driver.upload(app, SECOND)
    assert driver.scores(app) != before
    app = by_menu(app, "report")
    assert f"Silhouette: {before['Silhouette']}" in words(app) and "From “points.csv” the file holds" in words(app)
    assert driver.scores(press(app, "Open")) == before


def test_a_pin_whose_data_is_gone_says_so_and_recovers_with_the_same_file():
    app = press(open_page("kmeans", FIRST, n_clusters=2), "Pin")
    visit_of(app).files.clear()
    visit_of(app).token = "as after a restart"
    app = by_menu(app, "report")
    assert "no longer has its data" in words(app) and "no scores or pictures for: 1. K-means" in words(app)
    assert b"no longer has" in downloaded(app, "Download report")
    app = by_menu(driver.upload(by_menu(app, "kmeans"), FIRST), "report")
    assert "no longer has" not in words(app) and "points.csv · Clusters: 2" in words(app)


def test_an_answer_goes_with_the_screen_that_it_was_last_given_on():
    def answer(app, text):
        driver.tell(app, "write", key="draft/why/0", value=text)
        visit_of(app).act(SaveAnswers("why", ("Why?",)))
        work = driver.work(checked(app.run()))
        return [
            (pin.screen.params["n_clusters"], {one.question: one.text for one in pins.answers(work, pin.id)})
            for pin in pins.every(work)
        ]

    app = open_page("kmeans", n_clusters=2)
    assert answer(app, "Because") == [(["2"], {"Why?": "Because"})]
    assert answer(slide(app, "n_clusters", 3), "No") == [(["3"], {"Why?": "No"})]
    assert answer(app, "") == []
    answer(app, "<Yes>")
    page = downloaded(driver.write(by_menu(app, "report"), "Your name", "A"), "Download report").decode()
    assert '<div class="question"><p>Why?</p></div><p class="typed">&lt;Yes&gt;</p>' in page


def test_a_pin_keeps_the_row_that_was_typed():
    def type_x(x):
        visit_of(app).act(Choose(f"typed/{driver.work(app).screen.data}/number/x", x))
        return checked(app.run()).metric[0].value

    line = "x,y\n" + "".join(f"{x},{3 * x + x % 2 / 10}\n" for x in range(40))
    app = driver.move(open_page("linear", ("line.csv", line.encode())), target="y", tab="predict")
    first = type_x(10.0)
    press(app, "Pin")
    second = type_x(30.0)
    app = by_menu(press(app, "Pin"), "report")
    page = downloaded(app, "Download report").decode()
    found = re.findall(r"typed in, “.*?” is ([\d.]+\d)", page)
    assert found == [driver.unescaped(first), driver.unescaped(second)]
    assert [round(float(amount), -1) for amount in found] == [30, 90]
    assert "<td>x</td><td>10</td>" in page and "typed=" not in page
    assert press(app, "Open").metric[0].value == first and "typed" not in driver.work(app).params

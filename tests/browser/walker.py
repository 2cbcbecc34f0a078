"""A visitor who acts at random in a browser, beside a model that applies the same actions with the pure `change`."""

import json
import random
import time
from contextlib import suppress
from functools import cache
from urllib.parse import parse_qs, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg

from lib import i18n
from lib.analysis import own_data
from lib.analysis.addresses import address
from lib.analysis.catalogue import MENU, PAGES
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.settings import Choice, Flag, Name, Names, Number
from lib.data import samples
from lib.data.files import File
from lib.errors import UserError
from lib.formats import as_text
from lib.i18n import _
from lib.work import actions as do
from lib.work import pins, stored
from lib.work.change import ON_A_SCREEN, begin, change
from lib.work.state import HOME, Screen, kind_of, last, only
from tests.browser import hands
from tests.browser.app import PATIENCE_MS, choose, settle
from tests.browser.charts import marks
from tests.pages.test_choices import shop

FILES = [File.of(*file) for file in (shop(), shop(unit=100), shop(name="other.csv"))]
UNREADABLE = File.of("scan.csv", b"%PDF-1.7")
PATHS = ["svm", "svm", "svr", "kmeans", "kmeans", "dbscan", "agglomerative", "table", "recommender", "report", HOME]
# These would only make the fits slow.
LEFT_ALONE = ("n_samples", "degree", "cv", "curve", "coef0")
ENTRY = "fitscope/1/entry/"
OBSERVE = """() => ({
    address: location.pathname + location.search,
    title: document.querySelector('h1')?.textContent,
    scores: [...document.querySelectorAll('.stage.head [data-score] b')].map(score => score.textContent),
    sliders: Object.fromEntries([...document.querySelectorAll('.stage-slider [type=range]')].map(
        range => [range.dataset.owner, range.ariaValueText])),
    tab: document.querySelector('[role=tab][aria-selected=true]')?.textContent,
    chosen: [...document.querySelectorAll('[role=radio][aria-checked=true]')].map(radio => radio.textContent),
    files: JSON.parse(sessionStorage.getItem('fitscope/1/tab'))?.files,
    written: Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.includes('/entry/'))),
})"""
# As another tab would.
REMOVE = "key => { localStorage.removeItem(key); dispatchEvent(new StorageEvent('storage', {key})); }"


@cache
def _result(screen_json, language):
    screen = Screen(**json.loads(screen_json))
    files = {role: file for role, digest in screen.files.items() for file in FILES if file.digest == digest}
    form = Form(screen.params)
    with suppress(UserError):
        data = own_data.read_somehow("table", form, files) if files else None
        return result_of(screen.path, form, data)
    return None


class Walker:
    def __init__(self, page, network, restart, seed):
        self.page, self.network, self.restart_server, self.rng = page, network, restart, random.Random(seed)
        self.work, self.held, self.gestures, self.log = begin("svm", {}), set(), [], []
        self.given = set()  # the files that this server has been sent; `held` are those that it must have
        self.history, self.at = [self.work.screen], 0
        page.on("websocket", lambda socket: socket.on("framesent", self._note_gesture))
        page.goto(network.url + "/svm")
        self.check()

    def _note_gesture(self, frame):
        """Only the browser knows where on the axes a pixel is."""
        for widget in BackMsg.FromString(frame).rerun_script.widget_states.widgets:
            messages = (json.loads(widget.json_value or "{}").get("report") or {}).get("messages", [])
            self.gestures += [message["gesture"] for message in messages if message["kind"] == "gesture"]

    # The model

    @property
    def result(self):
        screen = self.work.screen
        if screen.path not in PAGES or set(screen.files.values()) - self.held:
            return None
        return _result(json.dumps(vars(screen)), i18n.language.get())

    def act(self, action, travels=False):
        self.log.append(action)
        if isinstance(action, (*ON_A_SCREEN, do.UseFile)) and self.result:
            self.work = change(self.work, do.Dismiss(only(self.work.params, *self.result.origin.form.notices)))
        self.work = change(self.work, action)
        i18n.language.set(last(self.work.params, "lang", "en"))
        if not travels and self.work.screen != self.history[self.at]:
            self.at += 1
            del self.history[self.at :]
        self.history[self.at : self.at + 1] = [self.work.screen]
        earlier = [step["files"] for step in self.work.undo if "files" in step][-3:]
        self.held &= stored.needed(self.work).union(*(files.values() for files in earlier))

    def begin_again(self):
        screen, kept = self.work.screen, json.loads(json.dumps(stored.tab_part(self.work)))
        resuming = do.Resume(stored.from_parts(kept, self.work.written), screen)
        self.work = begin(screen.path, screen.params)
        self.act(resuming, travels=True)

    def differences(self):
        seen, work, result = self.page.evaluate(OBSERVE), self.work, self.result
        url = urlsplit(seen["address"])
        link = urlsplit(address("" if work.path == HOME else work.path, work.params))
        pairs = {
            "page": (url.path, link.path),
            "link": (parse_qs(url.query, True), parse_qs(link.query, True)),
            "files": (seen["files"], work.files),
            "title": (seen["title"], _(MENU[work.path].title) if work.path in MENU else "Fitscope"),
            "stored": ({key[len(ENTRY) :]: json.loads(text) for key, text in seen["written"].items()}, work.written),
        }
        if result or work.screen.data != "drawing":
            pairs["scores"] = seen["scores"], [score.text for score in result.headline] if result else []
        if result and len(result.tabs) > 1 and (tab := result.tabs.get(last(work.params, "tab", result.opens))):
            pairs["tab"] = seen["tab"], tab.label
        for id, entry in result.origin.form.entries.items() if result else ():
            if id in seen["sliders"]:
                pairs[id] = seen["sliders"][id], as_text(entry.value)
            if id in ("kernel", "linkage") and self._radio(entry.setting.options[entry.value]).count():
                pairs[id] = _(entry.setting.options[entry.value]) in seen["chosen"], True
        return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}

    def check(self):
        """The browser comes to what the model has, and stays there."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        wanted = set(self.work.screen.files.values())
        if wanted - self.held and wanted <= self.given:  # The server may still have it, though it need not.
            self.page.wait_for_timeout(300)
            settle(self.page)
            if not self.page.get_by_test_id("stAlert").filter(has_text=last(self.work.params, "file")).count():
                self.held |= wanted
        while True:
            if not (found := self.differences()):
                settle(self.page)
                if not (found := self.differences()):
                    return
            assert time.monotonic() < deadline, (found, self.log[-8:])
            self.page.wait_for_timeout(60)

    def check_a_new_pin(self):
        key = f"pin/{pins.id_of(pins.in_view(self.work))}" if self.result else ""
        if key and key not in self.work.written:
            self.page.locator(".st-key-pin button:visible").click()
            self.act(do.PinScreen())
            self.check()
            if len(pins.every(self.work)) > 2:
                key = f"pin/{pins.id_of(pins.in_view(self.work))}"
                self.page.evaluate(REMOVE, ENTRY + key)
                self.act(do.Write({key: None}, elsewhere=True))
                self.page.locator(".st-key-pin button:visible").wait_for()
                settle(self.page)

    def step(self):
        """Do one thing that is possible here. Returns its name."""
        while True:
            name = self.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
            if getattr(self, name)() is not False:
                self.log.append(name)
                self.check()
                self.check_a_new_pin()
                return name

    # The actions. Each returns False where it is not possible.

    def _entry(self, *kinds, where=lambda setting: True):
        entries = self.result.origin.form.entries.values() if self.result else ()
        fitting = [one for one in entries if type(one.setting) in kinds and one.setting.id not in LEFT_ALONE]
        fitting = [one for one in fitting if one.setting.label and one.setting.place and where(one.setting)]
        return self.rng.choice(fitting) if fitting else None

    def _radio(self, label, group=None):
        return (group or self.page).get_by_role("radio", name=_(label), exact=True)

    def _gentle_stop(self, entry):
        stops = entry.setting.stops(entry.value)
        here = stops.index(as_text(entry.value))
        near = [at for at in range(max(here - 6, 0), min(here + 6, len(stops))) if at != here]
        return self.rng.choice([at for at in near if not stops[at][0].isdigit() or float(stops[at]) <= 100] or [0])

    def _slider(self):
        entry = self._entry(Number, where=lambda setting: setting.slider)
        return entry if entry and hands.slider(self.page, _(entry.setting.label)).is_visible() else None

    def slide(self):
        if not (entry := self._slider()):
            return False
        control = hands.slider(self.page, _(entry.setting.label))
        control.scroll_into_view_if_needed()
        self.page.mouse.move(*hands.grab(self.page, _(entry.setting.label))[self._gentle_stop(entry)])
        if self.rng.random() < 0.6:
            self.page.wait_for_timeout(250 + 4000 * self.network.delay)
        text = control.get_attribute("aria-valuetext")
        self.page.mouse.up()
        return self.act(do.Type(entry.setting.id, text))

    def type(self, valid=False):
        if not (entry := self._slider()):
            return False
        stop = entry.setting.stops(entry.value)[self._gentle_stop(entry)]
        text = stop if valid else self.rng.choice([stop, stop, "", "much"])
        self.page.get_by_label(_("{name}, exact value", name=_(entry.setting.label)), exact=True).fill(text)
        self.page.keyboard.press("Enter")
        return self.act(do.Type(entry.setting.id, text))

    def radio(self):
        if not (entry := self._entry(Choice, where=lambda setting: setting.in_a_row)):
            return False
        id = self.rng.choice([id for id in entry.setting.options if id not in (entry.value, "poly")] or [entry.value])
        group = self.page.get_by_role("radiogroup", name=_(entry.setting.label), exact=True)
        if id == entry.value or not group.is_visible():
            return False
        self._radio(entry.setting.options[id], group).click()
        return self.act(do.Set(entry.setting.changes(id)))

    def toggle(self):
        entry = self._entry(Flag)
        switch = entry and self.page.locator(".stCheckbox, .stToggle").get_by_text(_(entry.setting.label), exact=True)
        if not entry or not switch.is_visible():
            return False
        switch.click()
        return self.act(do.Set(entry.setting.changes(not entry.value)))

    def select(self):
        if not (entry := self._entry(Name, where=lambda setting: 1 < len(setting.options) < 20)):
            return False
        id, name = self.rng.choice([pair for pair in entry.setting.options.items() if pair[1] != entry.value])
        if not self.page.get_by_role("combobox", name=_(entry.setting.label), exact=True).is_visible():
            return False
        choose(self.page, _(entry.setting.label), name)
        return self.act(do.Set(entry.setting.changes(id)))

    def drop_a_feature(self):
        entry = self._entry(Names, where=lambda setting: setting.id == "features")
        box = self.page.locator(".stMultiSelect").filter(has_text=_("Features")).get_by_role("combobox")
        if not entry or len(entry.value) < 2 or not box.is_visible():
            return False
        box.press("Backspace")
        box.press("Escape")
        return self.act(
            do.Set({"features": [id for id, name in entry.setting.options.items() if name in entry.value][:-1]})
        )

    def fold(self):
        folds = self.page.get_by_test_id("stSidebar").locator("summary")
        if not folds.count():
            return False
        folds.nth(self.rng.randrange(folds.count())).click()
        return self.page.wait_for_timeout(500 + 3000 * self.network.delay)

    def tab(self):
        tabs = self.result.tabs if self.result else {}
        labels = {id: tab.label for id, tab in tabs.items() if id in ("picture", "report", "segments", "predict")}
        labels.pop(last(self.work.params, "tab", self.result.opens if tabs else ""), None)
        if len(tabs) < 2 or not labels:
            return False
        id = self.rng.choice(list(labels))
        self.page.get_by_role("tab", name=labels[id], exact=True).click()
        return self.act(do.Set({"tab": id}))

    def _has_table_picker(self):
        return kind_of(self.work.path) == "table" and self.page.locator(".st-key-data").is_visible()

    def sample(self):
        labels = {id: _(samples.SAMPLES[id].label) for id in ("moons", "blobs", "iris")} | {
            "drawing": _("Draw your own")
        }
        id = self.rng.choice(list(labels))
        if not self._has_table_picker() or id == self.work.screen.data:
            return False
        choose(self.page, _("Data"), labels[id])
        return self.act(do.Set({"data": id}))

    def upload(self):
        if not self._has_table_picker():
            return False
        file = self.rng.choice([*FILES, UNREADABLE])
        given = {"name": file.name, "mimeType": "text/csv", "buffer": file.data}
        self.page.locator(".st-key-data input[type=file]").first.set_input_files(given)
        self.page.locator(".st-key-data").get_by_test_id("stFileChip").wait_for(state="detached")
        if file is UNREADABLE:
            return self.page.get_by_test_id("stAlert").filter(has_text=file.name).wait_for()
        self.act(do.UseFile("table", file.digest))
        self.given.add(file.digest)
        return self.held.add(file.digest)

    def click_the_chart(self):
        on_picture = last(self.work.params, "tab", self.result.opens if self.result else "picture") == "picture"
        chart = self.page.locator(".stage.body [data-figure]").first
        if self.work.path not in ("svm", "kmeans") or not on_picture or not chart.is_visible():
            return False
        if not chart.evaluate("({chart}) => chart.figure.gestures.click || chart.hand.tool"):
            return False
        chart.scroll_into_view_if_needed()
        box, dots = chart.bounding_box(), [dot for dot in marks(self.page) if dot["row"] is not None]
        self.gestures.clear()
        if dots and chart.evaluate("({chart}) => chart.figure.gestures.columns") and self.rng.random() < 0.4:
            dot = min(dots, key=lambda dot: abs(dot["y"] - box["y"] - 100))
            self.page.mouse.move(dot["x"], dot["y"])
            self.page.mouse.down()
            self.page.mouse.move(dot["x"] + 15, dot["y"] + 12, steps=2)
            self.page.mouse.up()
        else:
            self.page.mouse.click(box["x"] + self.rng.uniform(120, 280), box["y"] + self.rng.uniform(50, 140))
        self.page.wait_for_timeout(150)
        return self.act(do.Gesture(self.gestures[-1])) if self.gestures else None

    def cure(self):
        buttons = self.page.locator(".stage.head > .advice button[data-changes]")
        if not buttons.count():
            return False
        button = buttons.nth(self.rng.randrange(buttons.count()))
        changes = json.loads(button.get_attribute("data-changes"))
        button.click()
        return self.act(do.Set(changes))

    def menu(self):
        path, header = self.rng.choice(PATHS), self.page.get_by_test_id("stHeader")
        title = _(MENU[path].title) if path in MENU else _("Home")
        if path in MENU and MENU[path].section:
            header.get_by_text(_(MENU[path].section), exact=True).last.click()
            self.page.get_by_role("menuitem", name=title, exact=True).click()
        else:
            header.get_by_role("link", name=title, exact=True).last.click()
        return self.act(do.Go(path))

    def link(self):
        links = [
            (link, urlsplit(link.get_attribute("href")))
            for link in self.page.locator('[data-testid="stPageLink-NavLink"]:visible').all()
        ]
        links = [(link, url) for link, url in links if url.path in PATHS]
        if not links:
            return False
        link, url = self.rng.choice(links)
        link.click()
        return self.act(do.Go(url.path, parse_qs(url.query, True)))

    def _press(self, key, action):
        if not (button := self.page.locator(f".st-key-{key} button:visible")).count():
            return False
        button.click()
        return self.act(action)

    def undo(self):
        return self._press("undo", do.Undo())

    def close_the_lesson(self):
        return self._press("close-lesson", do.Set({"lesson": None}))

    def handle_a_pin(self):
        if self.work.path != "report" or not pins.every(self.work):
            return False
        pin = self.rng.choice(pins.every(self.work))
        name, action = self.rng.choice([("open", do.Open(pin.screen)), ("remove", do.RemovePin(pin.id))])
        return self._press(f"{name}-{pin.id}", action)

    def write(self):
        if not (boxes := self.page.locator(".stage-text > [data-owner]:visible")).count():
            return False
        box, text = boxes.nth(self.rng.randrange(boxes.count())), f"名 {self.rng.randrange(100)}"
        key = box.get_attribute("data-owner")
        box.fill(text)
        return self.act(do.Write({key: text}))

    def language(self):
        code = "zh" if i18n.language.get() == "en" else "en"
        self.page.get_by_role("radio", name=i18n.LANGUAGES[code]).click()
        return self.act(do.Set({"lang": code}))

    def _travel(self, by):
        if not 0 <= self.at + by < len(self.history) or len(self.history) - self.at - by > 40:
            return False
        self.page.evaluate(f"history.go({by})")
        self.at += by
        return self.act(do.Open(self.history[self.at]), travels=True)

    def back(self):
        return self._travel(-1)

    def forward(self):
        return self._travel(1)

    def change_and_back_at_once(self):
        """Back comes before the server's answer, so the change never gets an entry of its own."""
        if not self.at or len(self.history) - self.at > 39:
            return False
        history, at = list(self.history), self.at
        with self.network.held():
            if self.rng.choice([self.type, self.tab, self.radio, self.toggle])() is False:
                return False
            self.page.evaluate("new Promise(done => { onpopstate = done; history.back(); })")
        self.history, self.at = history, at - 1
        return self.act(do.Open(history[self.at]), travels=True)

    def reload(self):
        self.page.reload()
        self.begin_again()

    def _reconnected(self):
        self.page.wait_for_selector('[data-test-connection-state]:not([data-test-connection-state="CONNECTED"])')
        self.network.down = False
        self.page.wait_for_selector('[data-test-connection-state="CONNECTED"]')

    def cut(self):
        self.network.cut()
        if self.rng.random() < 0.5:
            self.page.wait_for_timeout(200)
            self.type(valid=True)
        self.page.wait_for_timeout(self.rng.choice([100, 1500]))
        self._reconnected()

    def restart(self):
        self.network.cut()
        self.restart_server()
        self._reconnected()
        self.held.clear()
        self.given.clear()
        self.begin_again()


WEIGHTS = {
    **dict.fromkeys(["slide", "type", "radio", "click_the_chart", "menu", "back", "handle_a_pin", "write"], 8),
    **dict.fromkeys(["toggle", "select", "drop_a_feature", "tab", "sample", "upload", "cure", "link", "forward"], 6),
    "change_and_back_at_once": 8,
    **dict.fromkeys(["undo", "close_the_lesson", "fold"], 4),
    **{"language": 1.5, "reload": 2, "cut": 2, "restart": 0.3},
}

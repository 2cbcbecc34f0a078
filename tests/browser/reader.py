"""Someone who follows a walkthrough in docs/walkthroughs, and finds each control by the label that it prints in bold.

READER_LANGUAGE=zh, READER_THEME=dark and READER_PHONE=1 change who that is. READER_PICTURES names a folder for the
pictures, which are taken only then. If it is docs/walkthroughs, only those that a walkthrough shows are taken.
"""

import os
import re
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from lib.data.images import read_image
from lib.i18n import _, in_language
from lib.ml.quantization import quantize
from tests.browser.app import A_PHONE, PATIENCE_MS, PROJECTOR, give, settle
from tests.walkthroughs import FOLDER, bold_labels, pictures

LANGUAGE = os.environ.get("READER_LANGUAGE", "en")
THEME = os.environ.get("READER_THEME", "light")
ON_A_PHONE = bool(os.environ.get("READER_PHONE"))
PICTURES = os.environ.get("READER_PICTURES")


def device():
    """The settings of the reader's browser."""
    return {"locale": LANGUAGE, "color_scheme": THEME, **(A_PHONE if ON_A_PHONE else {"viewport": PROJECTOR})}


class Reader:
    """Its methods take English labels. `name` is the walkthrough's."""

    def __init__(self, name, page, language=LANGUAGE):
        self.name, self.language, self.used = name, language, []
        self.sit_at(page)

    def sit_at(self, page):
        self.page = page
        page.set_default_timeout(PATIENCE_MS)

    def says(self, template, **values):
        return in_language(self.language, lambda: _(template, **values))

    def label(self, template, **values):
        self.used.append(_(template, **values))
        return self.says(template, **values)

    def assert_the_text_was_followed(self):
        """Each bold label of the walkthrough was used, and in its order."""
        still_to_come = iter(self.used)
        for label in bold_labels(self.name):
            assert label in still_to_come, f"{self.name}.md has “{label}”, which was not used there: {self.used}"

    def visit(self, server):
        self.page.goto(server.url + ("" if self.language == "en" else f"/?lang={self.language}"))
        settle(self.page)

    def reach(self, control):
        """On a phone, the sidebar is opened for its controls, and closed for all others."""
        if self.page.viewport_size["width"] < 768:
            is_inside = control.evaluate("element => !!element.closest('[data-testid=stSidebar]')")
            opener = self.page.get_by_test_id("stExpandSidebarButton")
            if is_inside and opener.count():
                opener.click()
            elif not is_inside and not opener.count() and self.page.get_by_test_id("stSidebar").count():
                self.page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").click()
        return control

    def find(self, role, label, **values):
        """The last control with this label, which may follow an icon's name."""
        name = re.compile(rf"(^|\s){re.escape(self.label(label, **values))}$")
        return self.reach(self.page.get_by_role(role, name=name).last)

    def press(self, label, role="button", **values):
        self.find(role, label, **values).click()
        settle(self.page)

    def click_text(self, label, **values):
        text = re.compile(rf"^{re.escape(self.label(label, **values))}( →)?$")
        self.reach(self.page.get_by_text(text).last).click()
        settle(self.page)

    def type(self, label, text, **values):
        self.find("textbox", label, **values).fill(str(text))
        settle(self.page)

    def choose(self, label, option):
        box = self.find("combobox", label)
        box.click()
        if box.is_editable():  # A short list on a phone is not.
            box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        settle(self.page)

    def set(self, label, value):
        """Type in the box beside a slider."""
        box = self.reach(self.page.get_by_label(self.says("{name}, exact value", name=self.label(label))))
        box.fill(str(value))
        box.press("Enter")
        settle(self.page)

    def go(self, *way):
        """Through the menu: to a page, or to a section and then its page."""
        *section, title = (self.label(part) for part in way)
        if ON_A_PHONE:
            menu = self.reach(self.page.get_by_test_id("stSidebarNav"))
            menu.get_by_text(title, exact=True).last.click()
        elif section:
            self.page.get_by_test_id("stHeader").get_by_text(section[0], exact=True).last.click()
            self.page.get_by_role("menuitem", name=title, exact=True).click()
        else:
            self.page.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True).last.click()
        expect(self.page).to_have_title(f"{title} · Fitscope")
        settle(self.page)

    def upload(self, label, *files):
        box = self.page.get_by_test_id("stFileUploader").filter(
            has=self.page.get_by_text(self.label(label), exact=True)
        )
        give(self.reach(box).locator("input[type=file]"), *files)

    def download(self, label, folder):
        with self.page.expect_download() as download:
            self.find("button", label).click()
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def sees(self, template, **values):
        expect(self.page.get_by_text(self.says(template, **values)).first).to_be_visible()

    @contextmanager
    def reading(self, file):
        """Looks at a downloaded file in another tab."""
        app = self.page
        with app.context.new_page() as self.page:
            self.page.goto(file.as_uri())
            yield
        self.page = app

    def picture(self, subject, showing=None):
        """Saves the screen, scrolled to `showing`, with a small palette."""
        name = f"{self.name}-{subject}{'' if self.language == 'en' else '.' + self.language}.png"
        if not PICTURES or (Path(PICTURES).resolve() == FOLDER and name not in pictures()):
            return
        self.reach(showing or self.page.locator("h1")).evaluate("element => element.scrollIntoView({block: 'center'})")
        self.page.mouse.move(0, 0)
        self.page.wait_for_timeout(500)  # for tooltips and the sidebar to go
        screen = quantize(read_image(self.page.screenshot()), 64)
        picture = Image.fromarray(screen.indices)
        picture.putpalette(screen.palette[:, :3].tobytes())
        picture.save(Path(PICTURES) / name, optimize=True)

"""The page “Write a course”: the list of lessons with their texts and questions, and the zip that is made of them."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.errors import UserError
from lib.export import rich_text
from lib.i18n import N_, _, in_language, language
from lib.ui.runtime import session
from lib.ui.shell import downloads, picker, widgets
from lib.ui.text import note, plain
from lib.work import actions as do
from lib.work import course_zip, draft
from lib.work.draft import Draft
from lib.work.state import Work, file_name

ROLE = "course"
# The choice that says which lesson's texts are in view.
UNFOLDED = "unfolded lesson"
MOST_TITLE, MOST_TEXT = 120, 4000
TEXTS = {"question": N_("What it is about"), "attempt": N_("What to try"), "notice": N_("What to notice")}
KINDS = {"text": N_("In words"), "choice": N_("A choice"), "number": N_("A number")}


def about_the_course() -> None:
    widgets.text_box(_("Title of the course"), "course/title", MOST_TITLE, placeholder=_("My course"))
    with st.expander(_("Opening and closing words")):
        _markdown_box(_("On the home page"), "course/description")
        _markdown_box(_("After the last lesson"), "course/ending")
    if "course/translations" in session.work().written:
        note(_("Some texts have several languages. A text that you change keeps only the one that you type."))


def explain() -> None:
    st.markdown(
        _("Set up a screen on any page, open “More” in its sidebar, and press “Make a lesson from this screen”.")
    )
    note(_("The lessons gather here, where you give them texts and questions."))
    widgets.link("svm", _(PAGES["svm"].title))


def arrange(drafts: list[Draft]) -> None:
    """A line for each lesson, which unfolds to its texts."""
    st.subheader(_("Lessons"), anchor=False)
    note(_("Texts may have *emphasis*, **bold**, lists whose lines start with “- ”, and LaTeX formulas such as $x^2$."))
    for at, one in enumerate(drafts):
        id = one.topic.rpartition("/")[2]
        # An expander would be made anew, and take the focus with it, whenever its title was typed.
        is_open = session.work().choices.get(UNFOLDED) == id
        with st.container(horizontal=True, key=f"pin-line-{id}", gap="xsmall"):
            label, fold = plain(f"{at + 1}. {one.title}"), do.Choose(UNFOLDED, "" if is_open else id)
            icon = ":material/expand_less:" if is_open else ":material/edit:"
            widgets.button(label, fold, key=f"edit-{id}", icon=icon, width="stretch")
            widgets.arranging(id, one.screen, partial(_move, drafts, at), do.Erase(one.topic), at, len(drafts))
        if is_open:
            with st.container(border=True):
                _edit(one, id)


def _move(drafts: list[Draft], at: int, by: int) -> do.Write:
    return do.Write(draft.moving(drafts, at, by))


def _markdown_box(label: str, key: str) -> None:
    """A text with marks in it is also shown as students will see it."""
    with st.container(gap="xsmall"):  # The boxes below keep their places, and so the focus.
        typed = widgets.text_box(label, key, MOST_TEXT, lines=2).strip()
        if (html := rich_text.as_html(typed)) != rich_text.as_html(rich_text.as_markdown(typed)):
            widgets.rich(html, key)


def _edit(one: Draft, id: str) -> None:
    path, key = one.screen.path, f"{one.topic}/controls"
    widgets.text_box(_("Title of the lesson"), f"{one.topic}/title", MOST_TITLE, placeholder=_(PAGES[path].title))
    for name, label in TEXTS.items():
        _markdown_box(_(label), f"{one.topic}/{name}")
    labels = lessons.controls_of(path)
    chosen = [name for name in one.written.get("controls", []) if name in labels]
    widgets.several(
        _("Controls to show"),
        labels,
        chosen,
        lambda new: do.Write({key: new or None}),
        key,
        placeholder=_("All of them"),
    )
    for place, (number, asked) in enumerate(one.questions.items(), 1):
        with st.container(border=True):
            _question(f"{one.topic}/ask/{number}", place, asked)
    added = do.Write({f"{one.topic}/ask/{max(one.questions, default=0) + 1}/kind": "text"})
    widgets.button(_("Add a question"), added, key=f"ask-{id}", icon=":material/add:")


def _question(topic: str, place: int, asked: Mapping[str, str]) -> None:
    _markdown_box(_("Question {number}", number=place), f"{topic}/text")
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        kinds = {kind: _(label) for kind, label in KINDS.items()}
        widgets.in_a_row(_("Kind of answer"), kinds, asked["kind"], lambda new: do.Write({f"{topic}/kind": new}), topic)
        widgets.button(_("Remove the question"), do.Erase(topic), key=f"remove-{topic}", type="tertiary")
    if asked["kind"] == "choice":
        key = f"{topic}/right"
        widgets.text_box(_("Choices, one on each line"), f"{topic}/choices", MOST_TEXT, lines=3)
        choices = {"": _("None is marked as right"), **{choice: choice for choice in draft.choices_of(asked)}}
        right = asked.get("right", "")
        widgets.select(
            _("Right answer"), choices, right, lambda new: do.Write({key: new}), key, placeholder=_("Pick again")
        )
    if asked["kind"] == "number":
        with st.container(horizontal=True):
            widgets.text_box(_("Right number"), f"{topic}/number", MOST_TITLE)
            widgets.text_box(
                _("Tolerance: how far off is still right"), f"{topic}/tolerance", MOST_TITLE, placeholder="0"
            )


def offer_zip() -> None:
    """What the zip will hold, and the download."""
    visit = session.current().visit
    needed = sorted(draft.needed(visit.work))

    def make() -> bytes:
        if lost := [file_name(digest) for digest in needed if digest not in visit.files]:
            raise UserError("The server no longer has “{name}”. Open its lesson and upload it again.", name=lost[0])
        files = {digest: visit.files[digest] for digest in needed}
        work = Work(written=visit.work.written)
        return picker.reader(*files.values())(in_language, language.get(), course_zip.write, work, files)

    downloads.button(_("Download course"), make, "course.zip", help=_("Every lesson is checked first."))
    note(_("The zip holds the right answers, so do not give it to students. This command starts Fitscope with it:"))
    st.code("fitscope --course course.zip", language=None)
    if needed:
        note(_("Students can see the data in these files: {names}.", names=", ".join(sorted(map(file_name, needed)))))
    for id, entry in draft.spare_files(visit.work).items():
        label = plain(_("Remove “{name}”, which no lesson uses", name=entry["label"]))
        widgets.button(label, do.Write({f"{draft.FILES}/{id}": None}), key=f"remove-data-{id}", type="tertiary")


def offer_opening() -> None:
    why = _("The course that you open replaces the lessons here. Undo brings them back.")
    picker.offer(ROLE, _("Open a course's zip to edit it"), why)
    erased = draft.erasing(session.work(), "course")
    picker.finish(ROLE, lambda attempt: do.Write(erased | picker.unpack(attempt, course_zip.read)))

"""The steps that shape a table, as a link holds them, and what the pages say of them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lib.analysis.blocks import Cure
from lib.analysis.result import Finding, sentences
from lib.analysis.settings import Params, Setting, Texts, declared, setting
from lib.data.shaping import Formula, Shaped, Shaping
from lib.data.shaping.parsing import reworded
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import N_, _

# In front of a step, this switches it off.
OFF = "#"
MOST_OMITTED = 300
LABELS = {"join": N_("Join"), "derive": N_("New column"), "where": N_("Keep rows")}
LABELS |= {"omit": N_("Leave out rows"), "rename": N_("Rename")}


class RowNumbers(Texts):
    """Each value is a list of numbers, with spaces or commas between them."""

    def parse(self, text: str) -> str:
        if not re.fullmatch(rf"{OFF}?[0-9 ,]*", text) or re.search("[0-9]{10}", text):
            raise ValueError(text)
        return text


def _step(declaration: Setting) -> tuple[str, ...]:
    return setting(declaration, scope="reading")


@dataclass(frozen=True)
class Steps:
    """As they were typed, those that are switched off too."""

    join: tuple[str, ...] = _step(Texts())
    derive: tuple[str, ...] = _step(Texts())
    where: tuple[str, ...] = _step(Texts())
    omit: tuple[str, ...] = _step(RowNumbers())
    rename: tuple[str, ...] = _step(Texts())

    def shaping(self, ids: Mapping[str, str]) -> Shaping:
        """`ids` are the link's words for a sample's translated names and categories."""
        shown = {id: name for name, id in ids.items()}
        texts = {step: [reworded(text, shown) for text in in_force(given)] for step, given in vars(self).items()}
        return Shaping(
            join=texts["join"][-1] if texts["join"] else "",
            derive=tuple(map(Formula, texts["derive"])),
            where=tuple(map(Formula, texts["where"])),
            omit=row_numbers(texts["omit"]),
            rename=tuple(texts["rename"]),
        )


STEPS = tuple(declared(Steps))


def in_force(texts: Sequence[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text.strip() and not text.startswith(OFF)]


def row_numbers(texts: Sequence[str]) -> tuple[int, ...]:
    return tuple(int(number) for text in texts for number in re.findall("[0-9]{1,9}", text))


def omitting(params: Params, number: int) -> dict[str, object]:
    """The changes to a link that leave out one more row."""
    given = params.get("omit", [])
    numbers = sorted({*row_numbers(in_force(given)), number})
    if len(numbers) > MOST_OMITTED:
        raise UserError("Up to {most} rows can be left out one by one. For more, use a filter.", most=MOST_OMITTED)
    return {"omit": [*(text for text in given if text.startswith(OFF)), " ".join(map(str, numbers))]}


def described(shaped: Shaped, total: int) -> list[str]:
    """What became of the rows. `total` is their number before any filter."""
    steps, counts, told = shaped.shaping.part(on_log=False), shaped.counts, []
    if steps.join:
        text = N_("{count:,} of {total:,} rows have a match in the second file.")
        told.append(_(text, count=counts.matched, total=counts.read))
    if why := "; ".join(formula.text for formula in shaped.shaping.part(on_log=True).where):
        told.append(
            _("{kept:,} of the log's {total:,} lines are kept: {why}.", kept=counts.kept, total=counts.read, why=why)
        )
    if steps.where or steps.omit:
        reasons = [formula.text for formula in steps.where]
        if steps.omit:
            rows = listed([str(number) for number in steps.omit])
            reasons.append(_("without {count:row|rows} {rows}", count=len(steps.omit), rows=rows))
        kept = total if shaped.rows is None else len(shaped.rows)
        told.append(_("{kept:,} of {total:,} rows are kept: {why}.", kept=kept, total=total, why="; ".join(reasons)))
    return told


def findings(shaped: Shaped, total: int, params: Params, ids: Mapping[str, str]) -> list[Finding]:
    """What became of the rows, and advice on each step that was passed over."""
    found, shown = sentences(*described(shaped, total)), {id: name for name, id in ids.items()}
    for (step, text), problem in shaped.problems.items():
        others = [] if step == "omit" else [one for one in params.get(step, []) if reworded(one, shown) != text]
        said = _("The step “{step}” is not applied. {reason}", step=text[:80], reason=problem)
        found.append(Finding(said, advice=True, cure=Cure(_("Remove the step"), {step: others or None})))
    return found

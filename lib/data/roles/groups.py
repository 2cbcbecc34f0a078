"""Which columns say whose a row is, so that the rows that share one belong together."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.data.cells.identifiers import PERSON_NAME, Place, are_rounded
from lib.data.cells.text import as_cells
from lib.data.guesses import Guess
from lib.data.model import Kind, Table
from lib.data.roles import evidence
from lib.data.roles.clocks import clocks, holds_years, periods
from lib.data.roles.evidence import codes, distinct, once_per_table, sampled, words
from lib.i18n import N_, Message

# A column called "subject" with fewer values than this may hold school subjects.
LEAST_GROUPS, MANY_GROUPS = 8, 20
MAX_CLASSES = 50
# Values whose rows are scattered over the table are taken for ids only if each has at most so many rows.
SMALL_GROUP = 50
# Of the columns that may be ids, so many are looked at closely. Later ones must stand out.
MOST_SUSPECTS = 8
# With fewer rows for each value, the repeats may be slips or coincidences. Fewer will do if they follow each other.
ROWS_PER_GROUP, ROWS_PER_RUN = 1.5, 1.25
# Values of `evidence.likeness`: rows are all but the same, are alike, or have something in common.
SAME, ALIKE, RELATED = 0.8, 0.5, 0.15
BY_VALUE = N_("Split by “{name}”, so that rows that share one stay together.")
# These patterns are searched for in a name's words.
NUMBERED_NAME = re.compile(r"(^|\w )(id|no|nr|number|key|#)$|nummer$|^(id|n[uú]m[eé]ro( d[eu])?) |号$")
UNIT_NAME = re.compile(
    r"^(account|acct|konto|kunde|cliente?|firm|company|hospital|clinic|store|shop|retailer|device|study|group"
    r"|village|farm|herd|litter|账户)$"
)
POSTCODE_NAME = re.compile(r"\b(zip|zip ?code|post(al)? ?code)$")
OCCASION_NAME = re.compile(r"^(time|day|week|visit|session|trial|wave|occasion|period)s?$")
ORDER_NAME = re.compile(r"invoice|order|receipt|transaction|rechnung|bestell|订单|单号|发票")
MEASURE_NAME = re.compile(
    r"price|cost|fee|amount|income|salary|birth|价|金额|[年月日]"
    r"|\b(age|time|year|month|week|day|hour|hr|minute|dose|size|count|total|score|wage|pop(ulation)?)s?\b"
)
CLASS_NAME = re.compile(
    r"^(y|type|group|cluster|category|result|status)$"
    r"|(^|[^a-z])(target|class|classes|label|labels|species|variety|outcome|survived|churn|purchased|diagnosis)$"
    r"|^(target|class|label)[^a-z]|类别|分类|标签|目标"
)
# These are matched with values.
CODE = r"[^\W\d]{0,12}[-_ #]?\d+(?:_\d+)?[^\W\d]?"
MONEY = r"[$€£¥￥]\s?\d|\d\s?[$€£¥元万]|^\d+[.,]\d\d$"
STEM = r"^(.+)[-_./](?:[^\W\d]{0,6}\d{1,3}|[A-Za-z])$"
NOBODY = re.compile(r"0+|-\d+|9{4,}|guest|anonymous|unknown|none|walk.?in|-|游客|散客|匿名|未知", re.IGNORECASE)


@dataclass(frozen=True)
class Grouping:
    """Rows belong together if they have the same value in a column or, for ids such as 309_1, the same stem."""

    column: str
    by_stem: bool = False

    def labels(self, table: Table, rows: np.ndarray) -> pd.Series:
        """These rows' groups. A row that belongs to nobody has none."""
        values = table.written[self.column].iloc[rows]
        if self.by_stem:
            return values.str.replace(STEM, r"\1", regex=True)
        if self.column not in identifiers(table):
            return values
        return values.mask(is_among(table.frame[self.column].iloc[rows], placeholders(table, self.column)))


@once_per_table
def identifiers(table: Table) -> list[str]:
    """The columns that say whose or which a row is, those of people first."""
    people = [name for name in table.kinds if _names_people(table, name)]
    read = [name for name, kind in table.kinds.items() if kind == Kind.IDENTIFIER]
    return list(dict.fromkeys([*people, *read, *_unmarked(table)]))


@once_per_table
def groupings(table: Table) -> list[Guess[Grouping]]:
    """The ways in which rows belong together, by people first. One that is not sure need not decide the split."""
    found = (_by_stem(table, name) or _by_value(table, name) for name in identifiers(table))
    return [guess for guess in found if guess]


def _names_people(table: Table, name: str) -> bool:
    """Whether a column says whose row it is, even if there are too few people for it to be read as an identifier."""
    found = PERSON_NAME.search(words(name).replace("#", "no"))
    if not found or name in table.made or table.kinds[name] in (Kind.DATE, Kind.TIME):
        return False
    is_number = table.kinds[name] == Kind.NUMBER
    if is_number and not evidence.is_whole(table, name):  # Id 1014 may be written as 1.014.
        return found["id"] == "id"
    numbered = found["id"] or (is_number and _are_laid_out(codes(table, name)))
    return distinct(table)[name] >= (4 if numbered else LEAST_GROUPS)


def _is_followed(table: Table, name: str) -> bool:
    """Whether each value comes once on each occasion, as an animal does that is weighed every week."""
    occasions = (other for other in evidence.examined(table) if other != name and OCCASION_NAME.search(words(other)))
    return any(evidence.are_crossed(codes(table, name), codes(table, other)) for other in occasions)


@once_per_table
def _unmarked(table: Table) -> list[str]:
    """The columns that were read as numbers or categories, but whose values show them to be ids."""
    found: list[str] = []
    known = [name for name in evidence.examined(table) if table.kinds[name] == Kind.IDENTIFIER]
    known += [name for name in evidence.examined(table) if _names_people(table, name)]
    suspects = [name for name in evidence.examined(table) if name not in known and _may_group(table, name)]
    for place, name in enumerate(suspects):
        if place >= MOST_SUSPECTS and not _stands_out(table, name):
            continue
        # A firm's sector and a patient's weight are alike within its rows too, but they only describe it.
        if not any(describes(table, name, unit) for unit in [*known, *found]) and _shows_groups(table, name):
            found.append(name)
    return found


def _may_group(table: Table, name: str) -> bool:
    count, rows = distinct(table)[name], len(table.frame)
    if name in table.made or not LEAST_GROUPS <= count <= rows / ROWS_PER_RUN:
        return False
    if count > rows / ROWS_PER_GROUP and not _stand_together(codes(table, name)):
        return False
    if MEASURE_NAME.search(words(name)) or name == table.declared_target or name in clocks(table):
        return False
    if table.kinds[name] == Kind.NUMBER:
        return evidence.is_whole(table, name) and sampled(table, name).min() >= 0 and not holds_years(table, name)
    # The firms of a panel are known when their later years are predicted, so they stay a feature.
    return table.kinds[name] == Kind.CATEGORY and not _is_panel(table)


def _stands_out(table: Table, name: str) -> bool:
    """Whether a column is named like an id, or its rows are laid out like an id's. This is quick to tell."""
    named = NUMBERED_NAME.search(words(name)) or UNIT_NAME.search(words(name))
    return bool(named) or _are_laid_out(codes(table, name)) or _is_followed(table, name)


def _are_laid_out(labels: np.ndarray) -> bool:
    return _stand_together(labels) or evidence.are_even(labels)


def _shows_groups(table: Table, name: str) -> bool:
    """The less a column looks like an id, the more its groups' rows must resemble each other."""
    values, labels = sampled(table, name).dropna(), codes(table, name)
    if labels.max() < 1 or np.bincount(labels + 1)[1:].max() > len(labels) / 3:
        return False
    numbered = bool(NUMBERED_NAME.search(words(name)))
    if words(name) == "id" or (numbered and _are_serials(values, least_digits=4)):
        return True
    # Dates that are stored as counts of days look like serials too, but the rows of one day have nothing in common.
    if name in evidence.examined(table)[:3] and _are_serials(values, least_digits=5):
        return _stand_together(labels) or _likeness(table, name) >= RELATED
    like_class, is_last = CLASS_NAME.search(words(name)), name == evidence.examined(table)[-1]
    if numbered or (UNIT_NAME.search(words(name)) and not (like_class and is_last)):
        return _likeness(table, name) >= RELATED
    if (like_class or is_last) and distinct(table)[name] <= min(MAX_CLASSES, len(labels) / 4):
        return False  # A class's rows are alike too.
    needed = _likeness_needed(values, labels, distinct(table)[name], _is_followed(table, name))
    return needed is not None and _likeness(table, name) >= needed


def _likeness_needed(values: pd.Series, labels: np.ndarray, count: int, followed: bool) -> float | None:
    """The signs of an id are values like 1, 2, 3 or S01, S02, rows that stand together, equal sizes and many groups."""
    different = pd.Series(values.unique())
    together, even, many = _stand_together(labels), evidence.are_even(labels), len(different) >= MANY_GROUPS
    if values.dtype.kind in "iuf":
        coded = different.max() - different.min() < 1.25 * count
        from_one = different.min() <= 1
        listed = together and many and (different.is_monotonic_increasing or different.min() >= 100)
    else:
        coded, listed, from_one = different.str.fullmatch(CODE).mean() >= 0.9, together and many, False
        many = many and (not coded or different.str.contains(r"\d\d").any())  # not grades A1 to G5
    if coded and followed and many:
        return -np.inf
    if coded and (followed or (together and many)):
        return RELATED
    if listed or (coded and (together or even)) or (together and even and many):
        return ALIKE
    if coded and from_one and many and _have_no_tails(labels):
        return 2 * RELATED
    return SAME if coded and many and len(labels) <= SMALL_GROUP * len(different) else None


def _have_no_tails(labels: np.ndarray) -> bool:
    """Whether every label has many rows. The lowest or highest values of a quantity are rare."""
    sizes = np.bincount(labels[labels >= 0])
    return bool(sizes.min() >= max(np.median(sizes) / 3, 5))


def _are_serials(values: pd.Series, least_digits: int) -> bool:
    """Numbers of one length that repeat though they are neither round, as prices are, nor close for want of room."""
    if values.dtype.kind not in "iuf":
        return False
    different = values.unique()
    digits = len(str(int(different.min())))
    if len(different) < 20 or digits < least_digits or different.max() >= 10**digits:
        return False
    return np.isin(different % 10, (0, 5, 9)).mean() < 0.55


def _stand_together(labels: np.ndarray) -> bool:
    """Whether the rows of each label follow each other in the table."""
    return 1 + np.count_nonzero(np.diff(labels)) <= 1.1 * (labels.max() + 1)


def describes(table: Table, name: str, unit: str) -> bool:
    """Whether a column never changes among the rows that share an id."""
    units = codes(table, unit) + 1
    shared = evidence.pairs(units)
    return shared >= len(units) / 4 and evidence.pairs(evidence.combined(units, codes(table, name))) == shared


def _likeness(table: Table, name: str, labels: np.ndarray | None = None) -> float:
    """The likeness of a column's groups in the other column where it is greatest, less what chance may give."""
    labels = codes(table, name) if labels is None else labels
    count = labels.max() + 1
    found = zip(evidence.examined(table), evidence.likeness(table, labels), strict=True)

    def is_witness(other: str) -> bool:
        """Another id is none, and nor is the same column under other labels."""
        values = codes(table, other)
        renames = values.max() + 1 == count == evidence.combined(labels, values).max() + 1
        return not renames and table.kinds[other] != Kind.IDENTIFIER

    ranked = sorted(found, key=lambda one: -one[1])
    best = next((value for other, value in ranked if other != name and is_witness(other)), 0.0)
    return float(best - 1 / np.sqrt(max(np.count_nonzero(labels >= 0) - count, 1)))


def _by_value(table: Table, name: str) -> Guess[Grouping] | None:
    # New rows come from the same postcodes, so these need not be held apart.
    if distinct(table)[name] == table.frame[name].count() or POSTCODE_NAME.search(words(name)):
        return None
    # Ids that a spreadsheet has rounded only seem to repeat.
    if are_rounded(as_cells(table.written[name].head(400).dropna()), Place(name, 0, 0)):
        return None
    if _restarts(table, name) or (not _names_people(table, name) and _is_description(table, name)):
        return None
    of_panel = name in _unmarked(table) and _is_panel(table)
    return Guess(Grouping(name), Message(BY_VALUE, name=name), sure=not of_panel)


def _is_panel(table: Table) -> bool:
    return any(guess.sure for guess in periods(table))


def _is_description(table: Table, name: str) -> bool:
    """Whether a column holds prices, free text or mere names, which two rows may share by coincidence."""
    values = sampled(table, name).dropna()
    if values.dtype.kind in "iuf" or values.empty or NUMBERED_NAME.search(words(name)):
        return False
    if values.str.contains(MONEY).mean() > 0.5 or MEASURE_NAME.search(words(name)):
        return True
    spaces, seldom = values.str.count(" ").median(), len(table.frame) < ROWS_PER_GROUP * distinct(table)[name]
    if spaces >= 1 and seldom:
        return True
    if not spaces and values.str.contains(r"\d").mean() > 0.5:
        return False
    return _likeness(table, name) < (ALIKE if seldom or spaces >= 3 else RELATED)


def _restarts(table: Table, name: str) -> bool:
    """Whether a code is counted anew within another column, so that rows that share one have nothing in common."""
    labels = codes(table, name)
    if _stand_together(labels) or _is_followed(table, name):
        return False
    others = [codes(table, other) for other in evidence.examined(table) if other != name and other not in clocks(table)]
    if _names_people(table, name):  # Customers are crossed with products too, so people need plainer signs.
        others = [blocks for blocks in others if _counts_within(labels, blocks)]
    return any(evidence.are_crossed(labels, blocks) for blocks in others) and _likeness(table, name) < RELATED


def _counts_within(labels: np.ndarray, blocks: np.ndarray) -> bool:
    """Whether low labels are the commonest, among blocks of unequal lengths: only a large school has a pupil 300."""
    return _stand_together(blocks) and not evidence.are_even(blocks) and labels.mean() < 0.4 * labels.max()


def _spells_out_columns(table: Table, ids: pd.Series) -> bool:
    """Whether a stem only repeats a row's conditions, as wet-hot-3 does for the third test that was wet and hot."""
    parts = ids.head(200).str.replace(STEM, r"\1", regex=True).str.split(r"[-_./]", expand=True)
    conditions = [name for name in evidence.examined(table) if name not in identifiers(table)]
    cells = [table.written[name].loc[parts.index] for name in conditions]
    return sum(any((parts[part] == cell).all() for cell in cells) for part in parts) >= 2


def _by_stem(table: Table, name: str) -> Guess[Grouping] | None:
    values = sampled(table, name)
    if values.dtype.kind in "iuf" or values.head(200).str.match(STEM).mean() < 0.9:
        return None
    stems = pd.factorize(values.str.replace(STEM, r"\1", regex=True), sort=True)[0]
    count = stems.max() + 1
    if not LEAST_GROUPS <= count <= values.nunique() / 1.1 or _likeness(table, name, stems) < 2 * RELATED:
        return None
    if _spells_out_columns(table, values):
        return None
    text = Message("Split by the first part of “{name}”, as rows that share it resemble each other.", name=name)
    return Guess(Grouping(name, by_stem=True), text)


@once_per_table
def placeholders(table: Table, name: str) -> tuple[str, ...]:
    """The values of an id that stand for nobody in particular, such as 0 for every guest."""
    counts = sampled(table, name).value_counts()
    if len(counts) < 5:
        return ()
    found = []
    for value, count in counts.head(3).items():
        text, others = str(value).removesuffix(".0"), counts.drop(value)
        # Where ids count from 0, that is somebody, unless it has far more rows than anyone.
        numbers = _numbers(others.index)
        next_to_others = text.isdigit() and not any(numbers % 1) and any(abs(numbers - int(text)) == 1)
        usual = 3 * others.max() if next_to_others else others.median()
        # Hashed ids are often negative, and a minus then marks nothing.
        among_negatives = text.startswith("-") and (numbers < 0).sum() >= 3
        if count > usual and not among_negatives and NOBODY.fullmatch(text):
            found.append(text)
    return tuple(found)


def is_among(values: pd.Series, texts: tuple[str, ...]) -> pd.Series:
    """Which of a column's values are among these `placeholders`."""
    return values.isin(_numbers(pd.Index(texts)) if values.dtype.kind in "iuf" else texts)


def _numbers(values: pd.Index) -> pd.Index:
    return pd.Index(pd.to_numeric(values, errors="coerce")).dropna()

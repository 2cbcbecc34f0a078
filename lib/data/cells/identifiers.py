"""Whether a column names the rows rather than describes them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells.text import matches, numbers_in

_OWNERS = "customer|cust|client|user|item|movie|product|order|patient|student|passenger|employee|row|record"
# These patterns are searched for in a name's words, in lower case with single spaces.
_ID = re.compile(
    rf"^id\b|\b(id|uuid|guid|isbn|ssn|zip|zip ?code|post(al)? ?code|({_OWNERS})id)$"
    r"|^(tele)?phone( number| no)?$|(?<=[^\x00-\x7f])id$"
    r"|^(invoice|receipt)( (no|nr|num|number|#))?$|^(transaction|bill) (no|nr|num|number|#)$"
    r"|发票号|编号|序号|学号|工号|账号|单号|卡号|手机号|邮编|身份证"
)
# A column that says who a row is about: customer, patient_no, 会员号.
PERSON_NAME = re.compile(
    r"^(patient|subject|subj|participant|person|respondent|customer|cust|client|buyer|shopper|member|user|student|employee"
    r"|speaker|household|animal|患者|病人|客户|顾客|会员|用户)( ?(?P<id>id|no|nr|number|code|name|号|编号))?$"
)
_MAYBE_ID = re.compile(r"^(index|idx|row|rownames?|key|unnamed \d+|#)$|\b(no|nr|num|number|code|serial|ref)$")
_NAME = re.compile(r"(name|\bemail|\baddress|\burl|\btitle)$|姓名|名称|名字|地址")
_AXIS = re.compile(
    r"^[xytnk]$|\b(time|year|month|week|day|hour|minute|second|age|step|epoch|level|size|dose)s?\b|[年月日天]|时间"
)
# Up to this many values may be groups, whatever the column is called: class_id, zone_code.
FEW = 20


@dataclass(frozen=True)
class Place:
    """A column's name and position, which hint at whether it is an identifier."""

    name: str | None  # None in a file without a header, and "" under an empty header cell
    position: int  # counted from 0
    columns: int  # how many the table has

    @property
    def words(self) -> str:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name or "")
        return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def numbers_identify(values: np.ndarray, place: Place) -> bool:
    """Whether these whole numbers, none missing, are ids. Being unique is never enough: salaries are, too."""
    if len(values) < 2 or values.min() < 0:
        return False
    if _ID.search(place.words):
        distinct = len(pd.unique(values))
        return distinct > FEW or distinct > len(values) / 2
    if PERSON_NAME.search(place.words) and len(pd.unique(values)) > FEW:
        return True
    if _MAYBE_ID.search(place.words) or (place.name == "" and place.position == 0):
        return len(pd.unique(values)) >= 0.9 * len(values)
    # With one other column, 1, 2, 3... is what that column is plotted against.
    if place.columns <= 2 or _AXIS.search(place.words):
        return False
    if values[0] <= 1 and values[-1] - values[0] == len(values) - 1 and (np.diff(values) == 1).all():
        return len(values) >= (5 if place.position == 0 else 30)
    # With no name to go by: long numbers in the first column that, unlike prices, are not round.
    return bool(
        place.name is None
        and place.position == 0
        and len(values) > FEW
        and np.quantile(values, 0.1) >= 100_000
        and (values % 10 == 0).mean() < 0.3
        and len(pd.unique(values)) >= 0.9 * len(values)
    )


def are_lettered_codes(numbers: pa.StringArray, others: pa.StringArray, place: Place) -> bool:
    """Whether the `others` among some whole `numbers` are the same kind of code with a letter: C5004 among 5003."""
    if not len(numbers) or not matches(numbers, r"\d{3,}").all():
        return False
    lettered = others.filter(matches(others, r"[a-z]{1,3}-?\d+|\d+[a-z]"))
    digits = pc.binary_length(pc.replace_substring_regex(lettered, r"\D", "")).to_numpy()
    lengths = pc.binary_length(numbers).to_numpy()
    # An amount may have a slip or a currency's letters. But unlike amounts, codes are all about as long.
    alike = np.isin(digits, lengths).sum() if (lengths == np.median(lengths)).mean() >= 0.9 else 0
    return bool((len(lettered) > 0 and _is_named_as_code(place)) or alike >= max(2, len(others) / 2))


def are_rounded(cells: pa.StringArray, place: Place) -> bool:
    """Whether some filled cells are long ids that a spreadsheet has made into numbers such as 9.90101E+17."""
    rounded = cells.filter(matches(cells, r"[1-9](?:[.,]\d+)?E\+[12]\d"))
    if not len(rounded):
        return False
    exponents = numbers_in(rounded, r"\+(?P<exponent>\d+)")["exponent"]
    # Without a name to go by: all have one length, which is past the 15 digits that a spreadsheet keeps.
    one_length = len(rounded) == len(cells) > FEW and exponents.min() == exponents.max() and 15 <= exponents[0] <= 18
    return _is_named_as_code(place) or bool(one_length)


def _is_named_as_code(place: Place) -> bool:
    return any(pattern.search(place.words) for pattern in (_ID, _MAYBE_ID, PERSON_NAME))


def texts_identify(distinct: int, count: int, place: Place) -> bool:
    """Whether a column of `count` texts, of which `distinct` differ, holds ids or names."""
    mostly_unique = distinct > max(count / 2, 1)
    if _ID.search(place.words):
        return mostly_unique or distinct > FEW
    if PERSON_NAME.search(place.words) and distinct > FEW and place.words != "subject":
        return True
    if place.name == "" and place.position == 0 and distinct == count > 1:
        return True
    if _NAME.search(place.words) and (distinct == count > 1 or distinct > 5 * FEW):
        return True
    return (mostly_unique and distinct > FEW) or (count >= 8 and distinct >= 0.9 * count)

"""A survival table says whether an event happened, and how long each row was followed."""

import re

from lib.data.model import Kind, Table
from lib.data.roles import evidence
from lib.data.roles.evidence import distinct, once_per_table, sampled, words

# These patterns are searched for in a name's words.
DURATION_NAME = re.compile(r"^(\w{0,4} ?time\d?|t|days|weeks?|months|duration|stop)$|^(t|time) |surviv|follow ?up|fol$")
EVENT_NAME = re.compile(
    r"\b\w?cens(?!us)|^(e|d|delta|cause|\w{0,2}stat(us)?)$|^e |\b(event|death|dead|died|relapsed?)\b"
)


@once_per_table
def durations(table: Table) -> list[str]:
    """The columns that may say how long a row was followed."""
    numbers = (name for name in evidence.examined(table) if table.kinds[name] == Kind.NUMBER)
    named = (name for name in numbers if DURATION_NAME.search(words(name)))
    return [name for name in named if distinct(table)[name] > 8 and sampled(table, name).min() >= 0]


def follow_ups(table: Table, flag: str) -> list[str]:
    """The durations that ended with the event in `flag`, so that nobody knew them beforehand."""
    if distinct(table)[flag] > 4 or not durations(table):
        return []
    names, said = list(table.kinds), words(flag)
    beside = [name for name in durations(table) if abs(names.index(name) - names.index(flag)) == 1]
    # A loan has a status and a duration too, but only a study writes them side by side.
    if EVENT_NAME.search(said) and (beside or said != "status"):
        return durations(table)
    return [name for name in beside if _ran_to_the_end(table, name, flag)]


def _ran_to_the_end(table: Table, duration: str, flag: str) -> bool:
    """Whether nearly all rows of one class have the longest time, and few of another do."""
    times = sampled(table, duration)
    shares = (times == times.max()).groupby(sampled(table, flag)).mean()
    return bool(shares.max() >= 0.9 and shares.min() <= 0.1)

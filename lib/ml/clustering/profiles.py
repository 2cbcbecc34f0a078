"""What each cluster is like, in the table's own units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.data.model import Kind, Table
from lib.formats import readable
from lib.i18n import N_, Message
from lib.ml import preparation
from lib.ml.preparation import shown

MOST_CLUSTERS, MOST_CLASSES = 20, 10
# In standard deviations from all rows together.
NOTABLE = 0.4


@dataclass(frozen=True, eq=False)
class Profiles:
    typical: pd.DataFrame  # medians and commonest values: a column for each cluster, then one for all rows
    traits: list[list[Message]]  # for each cluster, up to three things that set it apart


def describe(table: Table, kinds: Mapping[str, Kind], labels: np.ndarray) -> Profiles:
    """The profiles of the largest clusters, up to MOST_CLUSTERS."""
    rows = preparation.inputs(table.frame, kinds)
    everyone = _typical(rows, kinds)
    typical, traits = [], []
    for cluster in range(min(labels.max() + 1, MOST_CLUSTERS)):
        members = rows[labels == cluster]
        typical.append(_typical(members, kinds))
        found = [_trait(name, members[name].dropna(), rows[name].dropna(), kinds[name]) for name in kinds]
        found.sort(key=lambda trait: -trait[0])
        traits.append([message for strength, message in found[:3] if message and strength >= NOTABLE])
    return Profiles(pd.DataFrame([*typical, everyone]).T, traits)


def class_shares(table: Table, names: Sequence[str], labels: np.ndarray) -> pd.DataFrame:
    """A row for each common value of these columns: its share of each of the largest clusters, then of all rows."""
    members = [labels == cluster for cluster in range(min(labels.max() + 1, MOST_CLUSTERS))]
    shares = {}
    for name in names:
        values = preparation.as_labels(table.frame[name])
        for value in sorted(values.value_counts().index[:MOST_CLASSES]):
            has = (values == value).to_numpy()
            shares[name, value] = [*(has[rows].mean() for rows in members), has.mean()]
    return pd.DataFrame(shares).T


def _typical(rows: pd.DataFrame, kinds: Mapping[str, Kind]) -> dict[str, str]:
    middle = preparation.typical_row(rows, kinds).iloc[0]
    times = {name: _mean_hour(rows[name].dropna()) for name, kind in kinds.items() if kind == Kind.TIME}
    return {name: shown(times.get(name, middle[name]), kind) for name, kind in kinds.items()}


def _around_clock(hours: pd.Series) -> complex:
    return complex(np.exp(2j * np.pi * hours.to_numpy() / 24).mean()) if len(hours) else complex(np.nan)


def _mean_hour(hours: pd.Series) -> float:
    """On the circle, so that 23:00 and 01:00 average to midnight."""
    return float(np.angle(_around_clock(hours)) / (2 * np.pi) * 24 % 24)


def _trait(name: str, own: pd.Series, everyone: pd.Series, kind: Kind) -> tuple[float, Message | None]:
    """How strongly one column sets a cluster apart, and in what way."""
    if own.empty or everyone.nunique() < 2:
        return 0.0, None
    if kind == Kind.TIME:
        strength = abs(_around_clock(own) - _around_clock(everyone))
        return strength, Message("{name} around {time}", name=name, time=shown(_mean_hour(own), kind))
    if kind == Kind.CATEGORY:
        inside, overall = own.value_counts(normalize=True), everyone.value_counts(normalize=True)
        excess = (inside - overall[inside.index]) / np.sqrt(np.maximum(overall * (1 - overall), 0.05)[inside.index])
        value = excess.idxmax()
        text = N_("{name} is {value} ({share:.0%} against {overall:.0%})")
        return float(excess[value]), Message(text, name=name, value=value, share=inside[value], overall=overall[value])
    # Ranks, so that a few huge values neither make a trait nor hide one.
    ranks = everyone.rank()
    shift = float((ranks[own.index].mean() - ranks.mean()) / ranks.std())
    differ = own.median() != everyone.median()
    value, overall = (readable(v.median() if differ else v.mean()) for v in (own, everyone))
    if shift > 0:
        return shift, Message("high {name} ({value} against {overall})", name=name, value=value, overall=overall)
    return -shift, Message("low {name} ({value} against {overall})", name=name, value=value, overall=overall)

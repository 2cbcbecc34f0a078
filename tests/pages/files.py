"""Uploads of our own making."""

import io

import numpy as np
import pandas as pd

NAMES = [
    "Sepal.Length",
    "mass [kg]",
    'owner\'s "age"',
    "a:b\\",
    "constructor",
    "**bold**",
    "cluster",
    "=cmd\n{x} class",
]


def awkward(rows=120):
    """Two groups, under column names and cells that are syntax somewhere. The names tell the class and the amount."""
    rng = np.random.default_rng(0)
    group = np.arange(rows) % 2
    columns = [
        (5 * group + rng.normal(size=rows)).round(3),
        np.where(rng.random(rows) < 0.05, np.nan, (3 * group + rng.lognormal(size=rows)).round(3)),
        rng.normal(40, 9, rows).round(1),
        rng.choice(["=1+1", "@SUM(A1)", "NA", "-low"], rows),
        [f"{hour:02}:30" for hour in rng.integers(0, 24, rows)],
        rng.choice(["<b>x</b>", "it's"], rows),
        rng.normal(size=rows).round(2),
        np.array(["$a$ [no](x)", "+yes"])[np.where(rng.random(rows) < 0.15, 1 - group, group)],
    ]
    frame = pd.DataFrame({"id": [f"{i:05}" for i in range(rows)], **dict(zip(NAMES, columns, strict=True))})
    return "awkward-clusters.csv", frame.to_csv(index=False).encode()


def as_file(name="made.csv", **columns):
    return name, pd.DataFrame(columns).to_csv(index=False).encode()


def two_sheets():
    """Sheet 2023 has 24 rows. Sheet 2024 has groups of 30 and 10 rows, and a `stock` number."""
    rng, buffer = np.random.default_rng(0), io.BytesIO()
    with pd.ExcelWriter(buffer) as book:
        for year, sizes in {"2023": [12, 12], "2024": [30, 10]}.items():
            a, b = (np.repeat([0, 9], sizes) + rng.normal(size=(2, sum(sizes)))).round(2)
            rows = pd.DataFrame({"a": a, "b": b, "stock": rng.integers(100, 900, len(a))})
            rows.to_excel(book, sheet_name=year, index=False)
    return "years.xlsx", buffer.getvalue()


def purchases(rows, customers, seed=0):
    """A shop's log in date order. Its customers are of four types, which differ in how often and how much they buy."""
    rng = np.random.default_rng(seed)
    kind = np.arange(customers) % 4
    weight = np.array([1, 1, 6, 6])[kind]
    who = np.append(np.arange(customers), rng.choice(customers, rows - customers, p=weight / weight.sum()))
    seconds = rng.integers(0, np.array([300, 700, 700, 700])[kind[who]] * 86_400)
    log = {
        "customer_id": np.char.add("C", (who + 10_000).astype(str)),
        "date": np.datetime64("2024-01-01") + seconds.astype("timedelta64[s]"),
        "amount": rng.lognormal(np.array([2.5, 4.5, 2.5, 4.5])[kind[who]], 0.4).round(2),
        "category": rng.choice(["food", "garden", "toys", "books"], rows),
    }
    return pd.DataFrame(log).sort_values("date", ignore_index=True)

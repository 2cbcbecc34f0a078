"""How often each 95% interval that the app shows holds the true value, and how wide it is.

python -m tests.benchmarks.coverage [TRIALS [SEED [WORD]]]

Each case draws test rows anew in every trial. Its true value is the score on a very large draw.
WORD picks cases by name.
"""

import sys
from functools import partial
from itertools import product

import numpy as np

from lib.ml.clustering import silhouette
from lib.ml.recommender import evaluation
from lib.ml.supervised import estimates

LARGE = 200_000
TARGET = 0.93


def noise(rng, rows, size=1, alike=0.0):
    """Standard normal. Rows come in groups of `size`, within which they correlate by `alike`."""
    shared = rng.normal(size=rows)[np.arange(rows) // size]
    return np.sqrt(alike) * shared + np.sqrt(1 - alike) * rng.normal(size=rows)


def of_classes(rng, times, score, positives, negatives, apart, shape="normal", weight=1, **group):
    """Positives score `apart` above the others. If `shape` is "hidden", a fifth of them look like the others."""
    y = np.repeat([1, 0], [positives * times, negatives * times])
    lift = apart * y * (rng.random(len(y)) > 0.2 if shape == "hidden" else 1)
    spread = np.where(y, 2, 1) if shape == "wide" else 1
    values = lift + spread * noise(rng, len(y), **group)
    called, weights = (values > apart / 2) * 1, np.where(y, 1.0, weight)
    match score:
        case "AUC":
            return estimates.auc(y, values)
        case "AUC gap":
            return estimates.auc(y, values).minus(estimates.auc(y, lift + spread * noise(rng, len(y), **group)))
        case "accuracy":
            return estimates.share(called == y, weights=weights)
        case "recall":
            return estimates.share(called == y, y == 1)
        case "precision":
            return estimates.share(called == y, called == 1, weights)
        case "cost":
            return estimates.total((called != y) * np.where(y, 20, weight) / times, max(20, weight))
    return estimates.balanced_accuracy(y, called)


def of_many_classes(rng, times, score, sizes, apart, **group):
    y = np.repeat(np.arange(len(sizes)), np.array(sizes) * times)

    def scores():
        return apart * np.eye(len(sizes))[y] + np.column_stack([noise(rng, len(y), **group) for _size in sizes])

    def scored(values):
        return estimates.of_classes(y, values.argmax(axis=1), values)[score.removesuffix(" gap")]

    return scored(scores()).minus(scored(scores())) if score.endswith("gap") else scored(scores())


def of_amounts(rng, times, score, rows, error, shape="normal", **group):
    """With `shape` "skewed", amounts are log-normal, as prices are."""
    signal = noise(rng, rows * times, **group)

    def blurred():
        return signal + error * noise(rng, rows * times, **group)

    y, bend = blurred(), (lambda values: np.exp(values / 2)) if shape == "skewed" else (lambda values: values)
    if score == "r2 gap":
        first, second = (estimates.of_amounts(bend(y), bend(blurred()))["r2"] for _model in range(2))
        return first.minus(second)
    return estimates.of_amounts(bend(y), bend(signal))[score]


def cases():
    """Each has a function that draws rows and scores them, and that function's settings."""
    groups = [{"size": 5, "alike": 0.7}, {"size": 20, "alike": 0.3}]
    for score, positives, apart in product(["AUC", "AUC gap"], [3, 5, 10, 20, 100], [0.5, 1.5, 3]):
        for shape in ("normal", "wide", "hidden"):
            yield partial(of_classes, score=score, positives=positives, negatives=200, apart=apart, shape=shape)
    scores = ["accuracy", "balanced accuracy", "recall", "precision", "cost"]
    for score, positives, apart in product(scores, [3, 5, 10, 20, 100], [1.5, 3, 4.5]):
        yield partial(of_classes, score=score, positives=positives, negatives=200, apart=apart)
        if score in ("accuracy", "precision", "cost"):
            yield partial(of_classes, score=score, positives=positives, negatives=1000, apart=apart + 2, weight=8)
    for score, positives, apart, group in product(["AUC", "AUC gap", *scores], [20, 60, 200], [1.5, 3], groups):
        yield partial(of_classes, score=score, positives=positives, negatives=200, apart=apart, **group)
    many = ["auc", "balanced_accuracy", "accuracy gap", "balanced_accuracy gap"]
    for score, apart in product(many, [1, 3]):
        for sizes in [(3, 10, 100), (12, 12, 12), (5,) * 8]:
            yield partial(of_many_classes, score=score, sizes=sizes, apart=apart)
        yield partial(of_many_classes, score=score, sizes=(20, 40, 100), apart=apart, **groups[0])
    for score, error, shape in product(["r2", "mae", "r2 gap"], [0.3, 1.5], ["normal", "skewed"]):
        for rows in (10, 30, 200):
            yield partial(of_amounts, score=score, rows=rows, error=error, shape=shape)
        for rows, group in product([100, 400], groups):
            yield partial(of_amounts, score=score, rows=rows, error=error, shape=shape, **group)


def coverage(case, trials, seed=0, large=LARGE):
    """The share of the intervals that hold the truth, and their median width. An undefined one is not shown."""
    rng, size = np.random.default_rng(seed), case.keywords.get("size")
    rows = len(case(rng, 1).influence)
    truth = 0 if case.keywords["score"].endswith("gap") else case(rng, large // rows).value
    blocks = np.arange(rows) // size if size else None
    ends = np.array([case(rng, 1).interval(blocks) for _trial in range(trials)])
    low, high = ends[~np.isnan(ends).any(axis=1)].T
    return (np.mean((low <= truth) & (truth <= high)), np.median(high - low)) if len(low) else (np.nan, np.nan)


def of_users(users, rate, trials, seed=0):
    """The coverage of a recommender's precision@10, and that of the gap between two equally good ones."""
    rng = np.random.default_rng(seed)
    first, second = rng.binomial(10, rng.beta(1, 1 / rate - 1, (trials, users)), (2, trials, users)) / 10
    held = [low <= rate <= high for low, high in map(evaluation.interval, first)]
    return np.mean(held), np.mean([abs(gaps.mean()) <= evaluation.margin(gaps) for gaps in first - second])


def of_silhouette(trials, seed=0):
    """The coverage of a silhouette that is estimated from a sample. Each trial shuffles the rows."""
    rng = np.random.default_rng(seed)
    X = rng.lognormal(size=(silhouette.EXACT_ROWS + 1, 2))
    labels = (X.sum(axis=1) > 6) * 1
    truth = silhouette.parts(X, labels, np.arange(len(X))).values.mean()
    orders = (rng.permutation(len(X)) for _trial in range(trials))
    found = [silhouette.measure(X[order], labels[order]) for order in orders]
    return np.mean([abs(one.mean - truth) <= one.error for one in found])


def main(trials=1000, seed=0, word=""):
    by_score = {}
    for case in cases():
        name = f"{case.func.__name__} " + " ".join(f"{key}={value}" for key, value in case.keywords.items())
        if word in name:
            held, width = coverage(case, int(trials), int(seed))
            print(f"{held:.3f} {'short' if held < TARGET else '     '} width {width:7.3f}  {name}", flush=True)
            kind = (case.func.__name__, case.keywords["score"], "grouped" if "size" in case.keywords else "")
            by_score.setdefault(" ".join(kind), []).append(held)
    for users, rate in product([] if word else [5, 10, 20, 50, 600], [0.01, 0.05, 0.2]):
        own, gap = of_users(users, rate, int(trials), int(seed))
        print(f"{own:.3f} precision@10 and {gap:.3f} its gap: users={users} rate={rate}")
        by_score.setdefault("precision@10", []).append(own)
        by_score.setdefault("precision@10 gap", []).append(gap)
    if not word:
        by_score["silhouette"] = [of_silhouette(int(trials) // 5, int(seed))]
    for kind, held in by_score.items():
        print(f"{kind:50} least {np.nanmin(held):.3f}, mean {np.nanmean(held):.3f} of {len(held)} cases")


if __name__ == "__main__":
    main(*sys.argv[1:])

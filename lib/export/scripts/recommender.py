"""The recommender as a script in plain pandas and NumPy."""

import json

import pandas as pd

from lib.export.scripts.bundle import Script
from lib.ml.recommender import Advice, neighbours, ranked, rating_matrix
from lib.ml.recommender.similarity import DECIMALS

LOAD = '''\
"""User-based collaborative filtering."""

# %% Load
import json
from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd

HERE = Path(__file__).parent if "__file__" in globals() else Path()
nested = json.loads((HERE / "ratings.json").read_text(encoding="utf-8"))
rows = [(user, item, rating) for user, rated in nested.items() for item, rating in rated.items()]
ratings = pd.DataFrame(rows, columns=["user", "item", "rating"])
'''

USER = """\
me = {user!r}
mine = pd.Series(nested[me], dtype=float)
others = ratings[ratings["user"] != me]
"""

VISITOR = """\
mine = pd.Series({rated!r}, dtype=float)
others = ratings
"""

COMPARE = """
# %% Compare with each user, on the items that both rated
shared = others.assign(x=others["item"].map(mine), y=others["rating"]).dropna()
users = shared.groupby("user").size().to_frame("overlap")
"""

SIMILARITY = {
    "pearson": """\
d = shared[["x", "y"]] - shared.groupby("user")[["x", "y"]].transform("mean")
sums = d.assign(xy=d.x * d.y, xx=d.x**2, yy=d.y**2).groupby(shared["user"]).sum()
varies = sums[["xx", "yy"]].min(axis=1) > {flat:.3g}
users["similarity"] = (sums.xy / np.sqrt(sums.xx * sums.yy)).where(varies, 0).round({decimals}) + 0.0
""",
    "euclidean": """\
distance = np.sqrt(((shared.x - shared.y) ** 2).groupby(shared["user"]).sum())
users["similarity"] = 1 / (1 + distance)
""",
}

AGREEMENT = {
    "pearson": '(1 + users["similarity"]) / 2',
    "euclidean": "1 / (1 + distance / (spread * np.sqrt(n)))",
}

TEXTBOOK = """
# %% Neighbours: everyone with positive similarity
users["closeness"] = users["similarity"].round({decimals})
users["enough"] = users["overlap"] >= {min_overlap}
near = users[users["closeness"] > 0].sort_values(["enough", "closeness", "overlap"], ascending=False)

# %% Rank by the mean rating, weighted by similarity
votes = others.join(near["similarity"], on="user", how="inner")
by_item = votes.assign(vote=votes["similarity"] * votes["rating"]).groupby("item")
items = by_item["rating"].agg(plain_mean="mean", raters="size")
items["score"] = (by_item["vote"].sum() / by_item["similarity"].sum()).round({decimals})
top = items.drop(mine.index, errors="ignore").sort_values(["score", "raters"], ascending=False).head({n})

print(f"Neighbours: {{len(near):,}}")
print(f"Nearest one's similarity: {{near['similarity'].iloc[0]:,.3f}}")
print(f"Top item's weighted mean: {{top['score'].iloc[0]:,.3f}}")
print(f"Top item's plain mean: {{top['plain_mean'].iloc[0]:,.3f}}")
"""

TUNED = """
# %% Baseline: the mean, plus how generous each user is, plus how good each item is
mean, spread = ratings["rating"].mean(), ratings["rating"].std(ddof=0) or 1
low, high = ratings["rating"].min(), ratings["rating"].max()
user_bias = pd.Series(0.0, index=list(nested))
for step in range({rounds}):
    rest = (ratings["rating"] - mean - ratings["user"].map(user_bias)).groupby(ratings["item"])
    item_bias = rest.sum() / (rest.size() + {damping})
    rest = (ratings["rating"] - mean - ratings["item"].map(item_bias)).groupby(ratings["user"])
    user_bias = rest.sum() / (rest.size() + {damping})
baseline = mean + item_bias + (mine - mean - item_bias).sum() / (len(mine) + {damping})

# %% Neighbours: those who agree, on many items
n, counts = users["overlap"], ratings["user"].value_counts()[users.index]
agreement = {agreement}
closeness = agreement * n / (n + {half_trust}) * n / np.sqrt(len(mine) * counts)
users = users.assign(closeness=closeness.round({decimals}), enough=n >= {min_overlap})
near = users[users["closeness"] > 0].sort_values(["enough", "closeness", "overlap"], ascending=False)
near = near.head({n_neighbors})
theirs = others[others["user"].isin(near.index)].pivot(index="user", columns="item", values="rating")
theirs = theirs.reindex(index=near.index, columns=item_bias.index)


# %% Evidence: ridge regression of my likings on theirs, with no negative weights
def liking(rating):
    neutral, top = {neutral!r}, {top!r}
    return ((rating - neutral) / (top - neutral)).clip(-0.5, 1).fillna(0)


L, own = liking(theirs).to_numpy(), liking(mine.reindex(theirs.columns)).to_numpy()
typical = (liking(ratings["rating"]) ** 2).sum() / len(nested)
penalty = typical * closeness[near.index].mean() / closeness[near.index]
gram, target, weight = L @ L.T + np.diag(penalty), L @ own, np.zeros(len(near))
for sweep in range(2000):
    for j in range(len(near)):
        weight[j] = max(0, weight[j] + (target[j] - gram[j] @ weight) / gram[j, j])
items = pd.DataFrame({{"score": (weight @ L).round({decimals}), "raters": theirs.count()}})

# %% Predicted rating: ridge regression of my surprises on theirs
surprises = (theirs - mean - item_bias).sub(user_bias[near.index], axis=0).fillna(0)
S, own = surprises[mine.index].to_numpy(), (mine - baseline[mine.index]).to_numpy()
rating_weight = np.linalg.solve(S @ S.T + {rating_penalty} * spread**2 * np.eye(len(near)), S @ own)
items["predicted"] = (baseline + rating_weight @ surprises.to_numpy()).clip(low, high)
top = items.drop(mine.index).query("score > 0").sort_values(["score", "raters"], ascending=False).head({n})

print(f"Neighbours: {{len(near):,}}")
print(f"Nearest one's similarity: {{near['similarity'].iloc[0]:,.3f}}")
print(f"Top item's evidence: {{top['score'].iloc[0]:,.3f}}")
print(f"Top item's predicted rating: {{top['predicted'].iloc[0]:,.3f}}")
"""

POPULAR = """
# %% No neighbour has anything to offer, so rank by the number of users who liked each item
by_item = ratings.assign(liked=ratings["rating"] >= {liked_from!r}).groupby("item")
items = by_item.agg(score=("liked", "sum"), plain_mean=("rating", "mean"))
top = items.drop(mine.index).sort_values(["score", "plain_mean"], ascending=False).head({n})

print(f"Items rated: {{len(mine):,}}")
print(f"Top item's likes: {{top['score'].iloc[0]:,}}")
print(f"Top item's mean rating: {{top['plain_mean'].iloc[0]:,.3f}}")
"""

PLOT = """\
print(top.to_string(float_format="{:,.3f}".format))

# %% Plot
chart = alt.Chart(top.reset_index()).mark_bar().encode(x="score:Q", y=alt.Y("item:N", sort=None))
chart.save(HERE / "chart.html")
"""


def script(frame: pd.DataFrame, advice: Advice, n: int = 10) -> Script:
    """A script that prints the same scores and list as `advice`, which was computed from `frame`."""
    model, person = advice.model, advice.person
    matrix = model.matrix
    if person.row >= 0:
        who = USER.format(user=matrix.users[person.row])
    else:
        who = VISITOR.format(rated=dict(zip(matrix.items[person.items], person.ratings.tolist(), strict=True)))
    steps = COMPARE + SIMILARITY[model.similarity] + {"tuned": TUNED, "textbook": TEXTBOOK}[model.method]
    steps = (POPULAR if ranked(advice, n)[1] else steps).format(
        n=n,
        n_neighbors=model.n_neighbors,
        agreement=AGREEMENT[model.similarity],
        decimals=DECIMALS,
        flat=matrix.spread**2 / 2 / 10**DECIMALS,
        min_overlap=neighbours.MIN_OVERLAP,
        half_trust=neighbours.HALF_TRUST,
        rating_penalty=neighbours.RATING_PENALTY,
        rounds=rating_matrix.BIAS_ROUNDS,
        damping=rating_matrix.BIAS_DAMPING,
        neutral=matrix.neutral,
        liked_from=matrix.liked_from,
        top=matrix.top,
    )
    return Script(LOAD + who + steps + PLOT, {"ratings.json": lambda: _nested(frame)})


def _nested(frame: pd.DataFrame) -> bytes:
    """JSON keeps every name as it is, where a spreadsheet would take `=1+1` in a CSV for a formula."""
    nested: dict[str, dict[str, float]] = {}
    for user, item, rating in frame[["user", "item", "rating"]].itertuples(index=False):
        nested.setdefault(user, {})[item] = rating
    return json.dumps(nested, ensure_ascii=False).encode()

import json

import altair as alt
import numpy as np
import pandas as pd
from scipy import sparse

from . import HERE, given

# %% Load
nested = json.loads((HERE / "ratings.json").read_text(encoding="utf-8"))
rows = [(user, item, rating) for user, rated in nested.items() for item, rating in rated.items()]
ratings = pd.DataFrame(rows, columns=["user", "item", "rating"])
if given.visitor:
    mine, others = pd.Series(given.who, dtype=float), ratings
else:
    me = given.who
    mine, others = pd.Series(nested[me], dtype=float), ratings[ratings["user"] != me]

if given.popular:
    # %% The method found nothing to recommend, so rank by the number of users who liked each item
    by_item = ratings.assign(liked=ratings["rating"] >= given.liked_from).groupby("item")
    items = by_item.agg(score=("liked", "sum"), plain_mean=("rating", "mean"), raters=("rating", "size"))
    top = items.drop(mine.index).sort_values(["score", "plain_mean"], ascending=False).head(10)
elif given.by_items:
    # %% Rescale each rating to a liking, which is 0 for a neutral rating and 1 for a top one
    def liking(rating):
        neutral, top = given.neutral, given.top
        return ((rating - neutral) / (top - neutral)).clip(-0.5, 1)

    by_item = ratings.assign(liked=ratings["rating"] >= given.liked_from).groupby("item")
    items = by_item.agg(likes=("liked", "sum"), plain_mean=("rating", "mean"), raters=("rating", "size"))
    penalty = given.penalty

    if given.exact:
        # %% Ridge regression of each item on all items, with busy users and well-known items scaled down
        row, column = pd.factorize(ratings["user"])[0], items.index.get_indexer(ratings["item"])
        a, b = np.bincount(row) ** -given.user_damping, items["raters"].to_numpy() ** -given.item_damping
        Y = sparse.csr_array((a[row] * liking(ratings["rating"]).to_numpy() * b[column], (row, column)))
        own = liking(mine).reindex(items.index, fill_value=0).to_numpy() * b
        # Both give the same scores. The smaller system is the quicker.
        if len(a) <= len(b):
            score = Y.T @ np.linalg.solve((Y @ Y.T).toarray() + penalty * np.eye(len(a)), Y @ own)
        else:
            score = Y.T @ (Y @ np.linalg.solve((Y.T @ Y).toarray() + penalty * np.eye(len(b)), own))
        items["score"] = score / b
    else:
        # %% The data is too large to fit here, so the weights from this user's items are read from a file
        weights = pd.DataFrame(json.loads((HERE / "weights.json").read_text(encoding="utf-8"))).fillna(0)
        items["score"] = (weights @ liking(mine)[weights.columns]).reindex(items.index, fill_value=0)

    # %% Rank by the score, and fill up the list with the most-liked items
    items = items.assign(score=items["score"].round(given.decimals).clip(lower=0)).drop(mine.index)
    backed = items[items["score"] > 0].sort_values(["score", "raters"], ascending=False)
    others = items[items["score"] == 0].sort_values(["likes", "plain_mean"], ascending=False)
    top = pd.concat([backed, others])[["score", "raters"]].head(10)
else:
    # %% Compare with each user, on the items that both rated
    shared = others.assign(x=others["item"].map(mine), y=others["rating"]).dropna()
    users = shared.groupby("user").size().to_frame("overlap")
    if given.pearson:
        d = shared[["x", "y"]] - shared.groupby("user")[["x", "y"]].transform("mean")
        sums = d.assign(xy=d.x * d.y, xx=d.x**2, yy=d.y**2).groupby(shared["user"]).sum()
        varies = sums[["xx", "yy"]].min(axis=1) > given.flat
        users["similarity"] = (sums.xy / np.sqrt(sums.xx * sums.yy)).where(varies, 0).round(given.decimals) + 0.0
    else:
        distance = np.sqrt(((shared.x - shared.y) ** 2).groupby(shared["user"]).sum())
        users["similarity"] = 1 / (1 + distance)

    if given.tuned:
        # %% Baseline: the mean, plus how generous each user is, plus how good each item is
        mean, spread = ratings["rating"].mean(), ratings["rating"].std(ddof=0) or 1
        low, high = ratings["rating"].min(), ratings["rating"].max()
        user_bias = pd.Series(0.0, index=list(nested))
        for _ in range(given.rounds):
            rest = (ratings["rating"] - mean - ratings["user"].map(user_bias)).groupby(ratings["item"])
            item_bias = rest.sum() / (rest.size() + given.damping)
            rest = (ratings["rating"] - mean - ratings["item"].map(item_bias)).groupby(ratings["user"])
            user_bias = rest.sum() / (rest.size() + given.damping)
        baseline = mean + item_bias + (mine - mean - item_bias).sum() / (len(mine) + given.damping)

        # %% Neighbours: those who agree, on many items
        n, counts = users["overlap"], ratings["user"].value_counts()[users.index]
        if given.pearson:
            agreement = (1 + users["similarity"]) / 2
        else:
            agreement = 1 / (1 + distance / (spread * np.sqrt(n)))
        closeness = agreement * n / (n + given.half_trust) * n / np.sqrt(len(mine) * counts)
        users = users.assign(closeness=closeness.round(given.decimals), enough=n >= given.min_overlap)
        near = users[users["closeness"] > 0].sort_values(["enough", "closeness", "overlap"], ascending=False)
        near = near.head(given.n_neighbors)
        theirs = others[others["user"].isin(near.index)].pivot(index="user", columns="item", values="rating")
        theirs = theirs.reindex(index=near.index, columns=item_bias.index)

        # %% Evidence: weigh the neighbours so that their likings add up to mine (ridge regression, no negative weights)
        def liking(rating):
            neutral, top = given.neutral, given.top
            return ((rating - neutral) / (top - neutral)).clip(-0.5, 1).fillna(0)

        L, own = liking(theirs).to_numpy(), liking(mine.reindex(theirs.columns)).to_numpy()
        typical = (liking(ratings["rating"]) ** 2).sum() / len(nested)
        penalty = typical * closeness[near.index].mean() / closeness[near.index]
        gram, target, weight = L @ L.T + np.diag(penalty), L @ own, np.zeros(len(near))
        for _ in range(2000):
            for j in range(len(near)):
                weight[j] = max(0, weight[j] + (target[j] - gram[j] @ weight) / gram[j, j])
        items = pd.DataFrame({"score": (weight @ L).round(given.decimals), "raters": theirs.count()})

        # %% Predicted rating: ridge regression of my surprises (ratings minus the baseline) on theirs
        surprises = (theirs - mean - item_bias).sub(user_bias[near.index], axis=0).fillna(0)
        S, own = surprises[mine.index].to_numpy(), (mine - baseline[mine.index]).to_numpy()
        rating_weight = np.linalg.solve(S @ S.T + given.rating_penalty * spread**2 * np.eye(len(near)), S @ own)
        items["predicted"] = (baseline + rating_weight @ surprises.to_numpy()).clip(low, high)
        top = items.drop(mine.index).query("score > 0").sort_values(["score", "raters"], ascending=False).head(10)
    else:
        # %% Neighbours: everyone with positive similarity
        users["closeness"] = users["similarity"].round(given.decimals)
        users["enough"] = users["overlap"] >= given.min_overlap
        near = users[users["closeness"] > 0].sort_values(["enough", "closeness", "overlap"], ascending=False)

        # %% Rank by the mean rating, weighted by similarity
        votes = others.join(near["similarity"], on="user", how="inner")
        by_item = votes.assign(vote=votes["similarity"] * votes["rating"]).groupby("item")
        items = by_item["rating"].agg(plain_mean="mean", raters="size")
        items["score"] = (by_item["vote"].sum() / by_item["similarity"].sum()).round(given.decimals)
        top = items.drop(mine.index, errors="ignore").sort_values(["score", "raters"], ascending=False).head(10)

# %% Score
scores = {
    "neighbours": len(near),
    "similarity": near["similarity"].iloc[0],
    "score": top["score"].iloc[0],
    "predicted": top["predicted"].iloc[0],
    "plain_mean": top["plain_mean"].iloc[0],
    "raters": top["raters"].iloc[0],
    "penalty": penalty,
    "rated": len(mine),
    "likes": top["score"].iloc[0],
}
print(top.to_string(float_format="{:,.3f}".format))

# %% Plot
chart = alt.Chart(top.reset_index()).mark_bar().encode(x="score:Q", y=alt.Y("item:N", sort=None))
given.save_chart(chart, HERE / "chart.html")

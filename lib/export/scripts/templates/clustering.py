import altair as alt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin, silhouette_samples

from .table import HERE, data, given

# %% Prepare
prepare = given.prepare
X = prepare.fit_transform(data)
if given.reduction:
    # The rows are clustered on their first principal components.
    reduction = given.reduction
    X = reduction.fit(X).transform(X)

# %% Fit
if given.large_tree:
    # Ward's tree, as scikit-learn grows it, but without holding every distance.
    tree = given.ward_tree(X)
    order = np.arange(len(tree), dtype=float)
    labels = fcluster(tree, given.count, "maxclust_monocrit", monocrit=order) - 1
elif given.sampled:
    model = given.model
    # The fit uses a sample. Every other row joins the cluster nearest to it.
    fitted = np.sort(np.random.default_rng(0).choice(len(X), given.sampled, replace=False))
    model.fit(X[fitted])
    if given.predicts:
        labels = model.predict(X)
    else:
        labels = model.labels_[pairwise_distances_argmin(X, X[fitted], metric=given.metric)]
        labels[fitted] = model.labels_
else:
    model = given.model
    labels = model.fit_predict(X)

# %% Score
if given.has_silhouette:
    kept = labels >= 0  # Noise is no cluster, and each noise point counts as 0.
    if given.estimate_rows:
        # An estimate: the exact values of a sample of the rows.
        others, groups, sizes, values = X[kept], labels[kept], np.bincount(labels[kept]), []
        for row in np.random.default_rng(0).choice(len(others), given.estimate_rows, replace=False):
            sums = np.bincount(groups, pairwise_distances(others[[row]], others, metric=given.metric)[0])
            own = groups[row]
            rest = (np.arange(len(sizes)) != own) & (sizes > 0)
            a, b = sums[own] / max(sizes[own] - 1, 1), (sums[rest] / sizes[rest]).min()
            values.append((b - a) / max(a, b) if sizes[own] > 1 else 0)
    else:
        values = silhouette_samples(X[kept], labels[kept], metric=given.metric)
scores = {
    "clusters": len(set(labels) - {-1}),
    "silhouette": np.mean(values) * kept.mean(),
}

# %% Plot
if given.two_columns:
    xy = data[[given.x, given.y]].to_numpy()
elif given.projected:
    xy = PCA(2, random_state=0).fit_transform(X)
elif given.reduction:
    xy = np.column_stack([X[:, 0], labels])
else:
    xy = np.column_stack([data.iloc[:, 0], labels])
dots = pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], "cluster": labels}).sample(min(len(X), 5000), random_state=0)
x, y = alt.X("x", title=given.x_title).scale(zero=False), alt.Y("y", title=given.y_title).scale(zero=False)
chart = alt.Chart(dots).mark_circle().encode(x, y, color="cluster:N")
given.save_chart(chart, HERE / "chart.html")

"""The script of a clustering page."""

from collections.abc import Mapping

from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin, silhouette_samples

from lib.data.model import Table
from lib.export.scripts.bundle import Script
from lib.export.scripts.writing import Writer, printed
from lib.i18n import _
from lib.ml import preparation
from lib.ml.clustering import silhouette
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering


def script(table: Table, points: Points, result: Clustering, own_scores: Mapping[str, tuple[str, str]]) -> Script:
    """`own_scores` gives the algorithm's own scores: label to expression and format."""
    writer = Writer()
    writer.load(lambda: preparation.inputs(table.frame, points.kinds), dict(points.kinds))
    writer.cell(_("Prepare"), f"prepare = {writer.source(points.transformer)}", "X = prepare.fit_transform(data)")
    writer.cell(_("Fit"), f"model = {writer.source(result.estimator)}", *_fit(writer, result))
    writer.cell(
        _("Score"),
        printed(_("Clusters"), "len(set(labels) - {-1})", ","),
        *(printed(label, *how) for label, how in own_scores.items()),
        *_silhouette(writer, result),
    )
    plane = points.plane
    if plane.explained is None and plane.y.title:
        place = f"xy = data[{[plane.x.title, plane.y.title]!r}].to_numpy()"
    elif points.width > 1:
        place = f"xy = {writer.name(PCA)}(2, random_state=0).fit_transform(X)"
    else:
        place = "xy = np.column_stack([data.iloc[:, 0], labels])"
    writer.cell(
        _("Plot"),
        place,
        'dots = pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], "cluster": labels})',
        "chart = alt.Chart(dots.sample(min(len(dots), 5000), random_state=0)).mark_circle().encode(",
        f'    alt.X("x", title={plane.x.title!r}).scale(zero=False),',
        f'    alt.Y("y", title={plane.y.title!r}).scale(zero=False),',
        '    color="cluster:N",',
        ")",
        'chart.save(HERE / "chart.html")',
    )
    return writer.script()


def _fit(writer: Writer, result: Clustering) -> list[str]:
    if result.sampled is None:
        return ["labels = model.fit_predict(X)"]
    lines = [
        f"# {_('The fit uses a sample. Every other row joins the cluster nearest to it.')}",
        f"fitted = np.sort(np.random.default_rng(0).choice(len(X), {result.sampled}, replace=False))",
        "model.fit(X[fitted])",
    ]
    if hasattr(result.estimator, "predict"):
        return [*lines, "labels = model.predict(X)"]
    return [
        *lines,
        f"labels = model.labels_[{writer.name(pairwise_distances_argmin)}(X, X[fitted])]",
        "labels[fitted] = model.labels_",
    ]


def _silhouette(writer: Writer, result: Clustering) -> list[str]:
    label = _("Silhouette")
    if result.silhouette.reason:
        return [f"print({label + ':'!r}, {_('not defined')!r})"]
    lines = [f"kept = labels >= 0  # {_('Noise is no cluster, and each noise point counts as 0.')}"]
    if len(result.silhouette.rows) == (result.labels >= 0).sum():
        lines.append(f"values = {writer.name(silhouette_samples)}(X[kept], labels[kept])")
    else:
        lines += [
            f"# {_('An estimate: the exact values of a sample of the rows.')}",
            "others, groups, sizes, values = X[kept], labels[kept], np.bincount(labels[kept]), []",
            f"for row in np.random.default_rng(0).choice(len(others), {silhouette.ESTIMATE_ROWS}, replace=False):",
            f"    sums = np.bincount(groups, {writer.name(pairwise_distances)}(others[[row]], others)[0])",
            "    own = groups[row]",
            "    rest = (np.arange(len(sizes)) != own) & (sizes > 0)",
            "    a, b = sums[own] / max(sizes[own] - 1, 1), (sums[rest] / sizes[rest]).min()",
            "    values.append((b - a) / max(a, b) if sizes[own] > 1 else 0)",
        ]
    return [*lines, printed(label, "np.mean(values) * kept.mean()")]

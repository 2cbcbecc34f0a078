"""The recommender's tabs on similarity, on held-out scores and on how it works."""

import pandas as pd
import streamlit as st

from lib.charts import ratings as charts
from lib.data.ratings import Ratings
from lib.i18n import N_, _
from lib.ml import recommender
from lib.ml.recommender import Advice, evaluation, similarity
from lib.ml.recommender.neighbours import HALF_TRUST, MIN_OVERLAP
from lib.ml.recommender.rating_matrix import Profile, RatingMatrix, User, profile
from lib.settings import Setting
from lib.ui import page, ratings_people
from lib.ui.runtime import compute

METHODS = {"tuned": N_("Tuned"), "textbook": N_("Textbook")}
SIMILARITIES = {"pearson": N_("Pearson"), "euclidean": N_("Euclidean")}
OTHER = Setting("other", N_("Compare with"), N_("Any user. The first of the pair is chosen in the sidebar."))
MOST_IN_MATRIX = 12
MOST_NEIGHBOURS = 200
# Up to this many shared items, the arithmetic is written out row by row.
MOST_SHARED = 12


def neighbours(advice: Advice, who: User) -> None:
    """The similarity matrix, the ranked neighbours, and any pair's arithmetic."""
    matrix, table = advice.model.matrix, recommender.neighbour_table(advice)
    name = who if isinstance(who, str) else _("You")
    left, right = st.columns([3, 2])
    with left:
        others = list(table["user"][: MOST_IN_MATRIX - 1])
        if whole := len(matrix.users) <= MOST_IN_MATRIX:
            others += [user for user in matrix.users if user not in (who, *others)]
        cells = similarity.similarity_table(matrix, [who, *others], advice.model.similarity, visitor=name)
        page.draw(charts.heatmap(cells, advice.model.similarity))
        if whole:
            page.note(_("The similarity of every pair of users."))
        else:
            page.note(
                _(
                    "The chosen user and the {count} nearest of {users:,} users.",
                    count=len(others),
                    users=len(matrix.users),
                )
            )
    with right:
        titles = {"user": _("Neighbour"), "similarity": _("Similarity"), "overlap": _("Shared items")}
        if advice.model.method == "tuned":
            titles["closeness"] = _("Closeness")
        with st.container(height=400, border=False):
            page.table(table[list(titles)][:MOST_NEIGHBOURS].itertuples(index=False), list(titles.values()))
        page.note(
            _(
                "The nearest {shown} of {count:,} neighbours.",
                shown=min(len(table), MOST_NEIGHBOURS),
                count=len(table),
            ),
            "closeness" in titles and _("Closeness weighs the similarity by the overlap."),
            (table["overlap"] < MIN_OVERLAP).any()
            and _(
                "Those who share fewer than {least} items come last, as chance explains their similarity.",
                least=MIN_OVERLAP,
            ),
        )
    with st.container(width=320):
        other = ratings_people.user(OTHER, matrix, default=others[0] if others else None)
    _pair(matrix, advice.person, name, other)


def _pair(matrix: RatingMatrix, person: Profile, name: str, other: str) -> None:
    pair = similarity.pair(matrix, person, profile(matrix, other))
    shared = pd.DataFrame({"item": matrix.items[pair.items], "x": pair.x, "y": pair.y})
    if shared.empty:
        page.say(_("These two have rated no item in common, so both scores are 0."))
        return
    with st.container(horizontal=True, gap="large"):
        with st.container(width=charts.PAIR_SIDE):
            page.draw(charts.shared_ratings(shared, name, other, matrix.low, matrix.high))
            page.note(_("Shared items: {count:,}. On the dashed line, the two agree.", count=len(shared)))
        with st.container(width=560):
            _arithmetic(pair, shared, name, other)


def _arithmetic(pair: similarity.Pair, shared: pd.DataFrame, name: str, other: str) -> None:
    page.say(
        _(
            "x is the rating by {first} (mean {mean_x:.3f}), and y that by {second} (mean {mean_y:.3f}).",
            first=name,
            second=other,
            mean_x=pair.mean_x,
            mean_y=pair.mean_y,
        )
    )
    rows: list[list[object]] = []
    for item, x, y in shared[:MOST_SHARED].itertuples(index=False):
        dx, dy = x - pair.mean_x, y - pair.mean_y
        rows.append([item, f"{x:g}", f"{y:g}", (x - y) ** 2, dx * dy + 0.0, dx**2, dy**2])
    if len(shared) > MOST_SHARED:
        rows.append([_("Other items: {count:,}", count=len(shared) - MOST_SHARED), *"…" * 6])
    rows.append([_("Sum"), "", "", pair.squared_distance, pair.sxy, pair.sxx, pair.syy])
    page.table(rows, [_("Item"), "x", "y", "(x−y)²", "(x−x̄)(y−ȳ)", "(x−x̄)²", "(y−ȳ)²"])
    steps = rf"$\dfrac{{1}}{{1 + \sqrt{{{pair.squared_distance:.3f}}}}} = {pair.euclidean:.4f}$"
    st.markdown(_("Euclidean score: {steps}", steps=steps))
    if pair.varies:
        root = rf"\sqrt{{{pair.sxx:.3f} \times {pair.syy:.3f}}}"
        steps = rf"$\dfrac{{{pair.sxy:.3f}}}{{{root}}} = {pair.pearson:.4f}$"
        st.markdown(_("Pearson correlation: {steps}", steps=steps))
    else:
        page.say(_("The Pearson correlation counts as 0, because one of the two gave all these items one rating."))


def evaluation(ratings: Ratings, n_neighbors: int, seed: int) -> None:
    """Both methods with both similarities, beside the baselines."""
    trial = compute.compute(evaluation.trial_of, ratings, seed)
    # The textbook method has no number of neighbours, so its scores stay cached while the slider moves.
    settings = [(method, name, n_neighbors if method == "tuned" else 1) for method in METHODS for name in SIMILARITIES]
    labels = [
        _("{method}, {similarity}", method=_(METHODS[method]), similarity=_(SIMILARITIES[name]))
        for method, name, limit in settings
    ]
    results = dict(zip(labels, compute.each(evaluation.judge_one, settings, trial), strict=True))
    popular, tuned = compute.compute(evaluation.judge_popular, trial), results[labels[0]]
    results[_("Baseline: most liked, and each item's mean")] = popular
    results[_("Baseline: the overall mean")] = evaluation.judge_mean(trial)
    if len(trial.test) < 100:
        page.say(_("Only {count} ratings are held out, so these scores are mostly chance.", count=len(trial.test)))
    elif tuned and popular.precision > 0:
        page.say(
            _(
                "The tuned Pearson list finds {ratio:.2f} times as many liked items as the most-liked list.",
                ratio=tuned.precision / popular.precision,
            )
        )
    page.table(
        [[label, s.rmse, s.precision, s.coverage, s.variety] for label, s in results.items() if s],
        [_("Method"), _("RMSE"), _("Precision@10"), _("Coverage"), _("Variety")],
    )
    judged = trial.test["user"].nunique()
    page.note(
        _("A random fifth of the ratings is hidden, and each method learns from the rest."),
        judged < trial.n_users
        and _("The scores are estimates from {judged:,} of {users:,} users.", judged=judged, users=trial.n_users),
        _("RMSE is the typical error of a predicted rating: lower is better."),
        _(
            "Precision@10 is the share of a list that the user turns out to have rated {least:g} or more.",
            least=trial.train.liked_from,
        ),
        _("Coverage is the share of hidden ratings for which a neighbour rated the item."),
        _("Variety is the share of all items that reach someone's list."),
    )


def learn() -> None:
    explanation = _(
        "People who agreed in the past tend to agree again. Two users are compared on the n items that "
        "both rated, by Pearson correlation or by Euclidean score.\n\n"
        "The **textbook** method listens to everyone with positive similarity s, and ranks items by their "
        "weighted mean rating. On real data, items that one stranger gave five stars fill its list.\n\n"
        "The **tuned** method keeps the closest users: those who agree, on many items. A regression finds "
        "the weights w with which their likings best add up to the user's own, and an item's evidence is "
        "the sum of their weighted likings. The predicted rating starts from the mean μ and the biases b of "
        "user and item, and a second regression gives the weights v of the neighbours' surprises."
    )
    formulas = [
        r"s_\text{Pearson} = \frac{\sum (x - \bar x)(y - \bar y)}"
        r"{\sqrt{\sum (x - \bar x)^2 \sum (y - \bar y)^2}}",
        r"s_\text{Euclid} = \frac{1}{1 + \sqrt{\sum (x - y)^2}}",
        rf"\text{{{_('weighted mean')}}}_i = \frac{{\sum_j s_j \, r_{{ji}}}}{{\sum_j s_j}}",
        rf"\text{{{_('closeness')}}}_j = \frac{{1 + s_\text{{Pearson}}}}{{2}}"
        rf"\cdot \frac{{n}}{{n + {HALF_TRUST}}}"
        r"\cdot \frac{n}{\sqrt{n_u \, n_j}}",
        rf"\text{{{_('evidence')}}}_i = \sum_j w_j \, \text{{{_('liking')}}}(r_{{ji}})",
        r"\hat r_{ui} = \mu + b_u + b_i + \sum_j v_j \, (r_{ji} - \mu - b_j - b_i)",
    ]
    page.how_it_works(
        explanation,
        formulas,
        use=_("Many people have rated overlapping items, and you want to show the reason for each suggestion."),
        avoid=_(
            "Users or items are new, or hardly overlap: there is nobody to compare with. It knows nothing of "
            "what an item is about, and favours what is already well known."
        ),
    )

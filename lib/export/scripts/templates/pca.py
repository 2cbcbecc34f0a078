import altair as alt
import numpy as np
import pandas as pd

from .table import HERE, data, given

# %% Prepare
prepare = given.prepare
X = prepare.fit_transform(data)

# %% Fit
model = given.model
component_scores = model.fit(X).transform(X)
loadings = pd.DataFrame(model.components_.T, index=given.features)

# %% Score
shares, shown = np.nan_to_num(model.explained_variance_ratio_), given.shown
scores = {
    "explained": shares[shown].sum(),
    "features": X.shape[1],
    "needed": np.argmax(shares.cumsum() >= given.enough) + 1,
}

# %% Plot
dots = pd.DataFrame({"x": component_scores[:, shown[0]], "y": component_scores[:, shown[-1]]})
x, y = alt.X("x", title=f"PC{shown[0] + 1}"), alt.Y("y", title=f"PC{shown[-1] + 1}")
chart = alt.Chart(dots.sample(min(len(X), 5000), random_state=0)).mark_circle().encode(x, y)
given.save_chart(chart, HERE / "chart.html")

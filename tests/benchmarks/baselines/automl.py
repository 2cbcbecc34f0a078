"""FLAML's test score on a problem's own split. It needs: pip install flaml==2.8.0 lightgbm xgboost-cpu"""

import hashlib
import json
import tempfile
import time
import warnings
from pathlib import Path
from unittest.mock import patch

from sklearn.metrics import r2_score, roc_auc_score

SECONDS = 20
# A score takes 20 s, so it is kept for the next run.
KEPT = Path(tempfile.gettempdir()) / "fitscope-flaml.json"


def score(name, problem):
    """AUC or R², and the processor's seconds."""
    key = f"{name} {hashlib.sha256(problem.rows[problem.test].tobytes()).hexdigest()[:12]}"
    kept = json.loads(KEPT.read_text()) if KEPT.exists() else {}
    if key not in kept:
        start = time.process_time()
        kept[key] = [_tested(problem), time.process_time() - start]
        KEPT.write_text(json.dumps(kept))
    return kept[key]


def _tested(problem):
    from flaml import AutoML

    X, y, train, test = problem.inputs, problem.y, problem.train, problem.test
    X = X.astype(dict.fromkeys(X.select_dtypes("str"), "category"))
    task, metric = ("classification", "roc_auc") if problem.classes else ("regression", "r2")
    model = AutoML(task=task, metric=metric, time_budget=SECONDS, n_jobs=1, seed=0, verbose=0)
    # Its budget is counted in processor time, so that a busy machine does not starve it.
    with patch("time.time", time.process_time), warnings.catch_warnings(action="ignore"):
        model.fit(X.iloc[train].reset_index(drop=True), y[train])
    if problem.classes:
        return roc_auc_score(y[test], model.predict_proba(X.iloc[test])[:, 1])
    return r2_score(y[test], model.predict(X.iloc[test]))

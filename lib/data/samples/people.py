"""A synthetic table in which each person has several rows, so that a careless split leaks."""

import numpy as np
import pandas as pd

from lib.i18n import N_

PATIENT, RECOVERED = N_("patient"), N_("recovered")
# The mean of each measure, and its standard deviation between patients.
MEASURES = {N_("height"): (170, 9), N_("weight"): (75, 12), N_("pulse"): (72, 9), N_("blood pressure"): (125, 14)}
# How much a measure varies between one patient's visits, as a share of that.
JITTER = 0.08


def visits(seed: int) -> pd.DataFrame:
    """Sixty patients with eight visits each. The measures tell who a patient is, but nothing of who recovered."""
    patients, each = 60, 8
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.repeat(np.arange(patients), each))
    frame = pd.DataFrame({PATIENT: [f"P{number + 1:03}" for number in who]})
    for name, (mean, spread) in MEASURES.items():
        own = rng.normal(mean, spread, patients)
        frame[name] = rng.normal(own[who], JITTER * spread).round(1)
    return frame.assign(**{RECOVERED: np.where(who % 2, "yes", "no")})

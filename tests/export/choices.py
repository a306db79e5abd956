"""Every kind of run that the tabs and the downloads must cope with."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES


def mixed_table(rows=30):
    """Numbers, a category and dates, with a gap; a numeric target, and two with two values."""
    random = np.random.default_rng(3)
    a, b = random.normal(1, 1, (2, rows)).round(2)
    frame = pd.DataFrame(
        {
            "a": a,
            "site": np.resize(["north", "south", "north", "west"], rows),
            "b": b,
            "day": pd.Timestamp("2024-03-01") + pd.to_timedelta(np.arange(rows) % 5, "D"),
            "y": (2 + a - b + random.normal(size=rows)).round(2),
            "sold": np.where(a + 2 * random.normal(size=rows) > 1, "yes", "no"),
            "large": a > 1,  # separable by a
        }
    )
    frame.loc[4, "b"] = np.nan
    return frame


@st.composite
def choices(draw):
    """A target and features of the mixed table, and the other keywords of `fit`."""

    def one_of(*values):
        return draw(st.sampled_from(values))

    loss = one_of(*LOSSES)
    features = one_of(["a"], ["a", "b"], ["site"], ["b", "site", "day"], [])
    return {
        "target": one_of("sold", "large") if LOSSES[loss].classifies else "y",
        "features": features,
        "loss": loss,
        **{name: one_of(0.3, 0.8) for name in LOSSES[loss].parameters},
        "scale": one_of(*SCALINGS),
        "degree": one_of(1, 2, 3),
        "ridge": one_of(0, 2.5),
        "holdout": one_of(0, 0.25),
        "intercept": one_of(True, False) or not features,
        "rule": one_of(*RULES),
        "batch_size": one_of(None, 1, 7),
        "schedule": one_of(*SCHEDULES),
    }

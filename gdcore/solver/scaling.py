"""Feature scaling, and the way between θ and coefficients in the data's own units."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Floats


@dataclass(frozen=True)
class Scaling:
    """Descent sees each feature as (x − shift) / unit. Raw features have shift 0 and unit 1."""

    shift: Floats
    unit: Floats

    def coefficients(self, theta: Floats) -> Floats:
        """bⱼ = θⱼ / unitⱼ and b₀ = θ₀ − Σ bⱼ·shiftⱼ, for one θ or for a row of each."""
        slopes = theta[..., 1:] / self.unit
        return np.concatenate([theta[..., :1] - slopes @ self.shift[:, None], slopes], axis=-1)

    def theta(self, coefficients: Floats) -> Floats:
        slopes = coefficients[..., 1:]
        intercept = coefficients[..., :1] + slopes @ self.shift[:, None]
        return np.concatenate([intercept, slopes * self.unit], axis=-1)

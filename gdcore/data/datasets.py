"""The built-in data: mtcars, and simulated data whose true coefficients are known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gdcore.errors import InputError
from gdcore.solver.setting import is_number, refusal
from gdcore.wording import written

# From the 1974 Motor Trend magazine, by way of Henderson and Velleman (1981) and R.
MTCARS_COLUMNS = frozendict(
    {
        "mpg": "miles per US gallon",
        "cyl": "cylinders",
        "disp": "displacement, cu. in.",
        "hp": "gross horsepower",
        "drat": "rear axle ratio",
        "wt": "weight, 1,000 lb",
        "qsec": "¼ mile time, seconds",
        "vs": "engine: 0 V, 1 straight",
        "am": "0 automatic, 1 manual",
        "gear": "forward gears",
        "carb": "carburettors",
    }
)

SIMULATION_LIMITS: frozendict[str, tuple[float, float]] = frozendict(
    rows=(10, 1_000_000),
    columns=(1, 20),
    noise=(0.0, 100.0),
    correlation=(0.0, 0.999),
    data_seed=(0, 2**32 - 1),
    outlier=(-1000.0, 1000.0),
)


def load_dataset(name: str) -> pd.DataFrame:
    """Returns a fresh copy of a built-in table. "mtcars" has the cars' names as its index."""
    if name != "mtcars":
        raise InputError(f"There is no built-in dataset {written(name)}. The only one is “mtcars”.")
    return pd.read_csv(Path(__file__).with_name("mtcars.csv"), index_col="model")


@dataclass(frozen=True)
class Simulation:
    """Simulated data: equally correlated standard normal x1, x2, …, and y = Xb + noise."""

    rows: int = 1000
    columns: int = 1
    noise: float = 1.0
    correlation: float = 0.0
    data_seed: int = 0
    outlier: float = 0.0  # added to y in the row with the largest x1

    def __post_init__(self) -> None:
        for name, (low, high) in SIMULATION_LIMITS.items():
            value = getattr(self, name)
            if not is_number(value, low, high) or value != type(low)(value):
                kind = "a whole number" if isinstance(low, int) else "a number"
                raise refusal(name, value, f"{kind} from {written(low)} to {written(high)}")
            object.__setattr__(self, name, type(low)(value))

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(f"x{index + 1}" for index in range(self.columns))

    @property
    def truth(self) -> list[float]:
        """The true coefficients: the intercept 4, then the slopes 3, −2, 1, −3, 2, −1 repeated."""
        return [4.0] + [(3.0 - index % 3) * (-1) ** index for index in range(self.columns)]

    def frame(self) -> pd.DataFrame:
        # NumPy promises that RandomState's numbers never change, and links rely on that.
        random = np.random.RandomState(self.data_seed)
        y = self.truth[0] + self.noise * random.standard_normal(self.rows)
        shared = np.sqrt(self.correlation) * random.standard_normal(self.rows)
        table = {}
        for name, slope in zip(self.features, self.truth[1:], strict=True):
            table[name] = shared + np.sqrt(1 - self.correlation) * random.standard_normal(self.rows)
            y += slope * table[name]
        y[table["x1"].argmax()] += self.outlier
        return pd.DataFrame({**table, "y": y}, copy=False)


def simulate(
    rows: int = Simulation.rows,
    columns: int = Simulation.columns,
    noise: float = Simulation.noise,
    correlation: float = Simulation.correlation,
    data_seed: int = Simulation.data_seed,
    outlier: float = Simulation.outlier,
) -> pd.DataFrame:
    """Returns the page's simulated data: features x1, x2, … and the target y."""
    return Simulation(rows, columns, noise, correlation, data_seed, outlier).frame()

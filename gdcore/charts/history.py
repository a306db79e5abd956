"""The frames of each run that the player plays, as named series of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.charts import slices
from gdcore.charts.figure import Spec, compact, packed
from gdcore.charts.frames import MOST_FRAMES
from gdcore.charts.points import SMALL
from gdcore.charts.slices import Axes
from gdcore.page.measure import ONE_J, Measure
from gdcore.run import BaseRun
from gdcore.solver.shuffling import batches
from gdcore.solver.trajectory import BaseTrajectory
from gdcore.wording import subscript

LARGEST = 1e150  # a rival is drawn until its numbers pass this
MOST_THETAS = 6  # in a hover
FOOTPRINTS, SHORTEST_STEP = 60, 0.035  # of the first steps, those this long for the path get a dot


@dataclass(frozen=True, eq=False)
class Rival:
    """A run that was made elsewhere, such as a student's own, in the θ of the run that it races.

    Its `costs` may be of another J, so they are drawn only if it has no `thetas` to go by.
    """

    label: str
    steps: Ints
    thetas: Floats | None = None
    costs: Floats | None = None


class History:
    """A run's frames: `series` has a value or a row for each, and `sent` is the player's copy.

    Its J is `least` + `excess`.
    `plotted` names the series of the Cost chart: its curve, any held-out one, and the gap.
    """

    def __init__(self, run: BaseTrajectory[Any], steps: Ints, excess: Floats, least: float) -> None:
        # The player works these two out for itself.
        self.series: dict[str, Any] = {
            "passes": steps / run.steps_per_pass,
            "costs": least + excess,
        }
        self.sent: Spec = {"stepsPerPass": run.steps_per_pass, "lastStep": run.last_step}
        self.sent |= {"leastCost": least, "diverged": False, "hover": ["steps", "costs", "excess"]}
        self.add("steps", steps, "f4" if steps[-1] <= 2**24 else "f8")
        self.add("excess", excess)
        self.step_name, self.theta_hover = "update" if run.stochastic else "iteration", ""
        self.path: tuple[str, str] | None = None  # the series that place it on its landscape
        self.plotted = {"curve": "costs", "gap": "excess"}

    def add(self, name: str, values: Floats | Ints, dtype: str | None = None) -> None:
        self.series[name] = values
        self.sent[name] = packed(values, dtype) if dtype else compact(values)

    def compare_by(self, measure: Measure, run: BaseRun, thetas: Floats | None) -> None:
        """Plots, in the place of J and its gap, what can be held against the race's other runs."""
        if measure.one_least:
            return
        at_zero = float(run.problem.excess(np.zeros((1, run.problem.n)))[0])
        whole = max(at_zero, run.problem.near_enough / 1e6)  # θ = 0 may be the optimum
        if self.sent["leastCost"] == run.problem.floor:  # which homework keeps back
            self._plot("gap", np.minimum(self.series["excess"], LARGEST) / whole)
        if not measure.is_j:
            del self.plotted["curve"]
            if thetas is not None:
                self._plot("curve", measure.of(run, thetas))
        if not measure.is_loss and thetas is not None and "held" in self.plotted:
            self._plot("held", measure.of(run, thetas, run.model.held))

    def _plot(self, name: str, values: Floats) -> None:
        self.add(name, values)
        self.plotted[name] = name

    def add_thetas(self, names: Sequence[str], thetas: Floats, axes: Axes) -> None:
        """Adds θ for the hover. Those of the path keep all their digits, for zooming far in."""
        n, hover = len(names), self.sent["hover"]
        for j in sorted(list(dict.fromkeys([*axes, *range(n)]))[:MOST_THETAS]):
            self.add(f"theta{j}", thetas[:, j], "f8" if j in axes else None)
            self.theta_hover += f"<br>{names[j]} = %{{customdata[{len(hover)}]:,.5~g}}"
            hover.append(f"theta{j}")
        if n > MOST_THETAS:
            self.theta_hover += f"<br>and {n - MOST_THETAS} more"

    def add_path(self, axes: Axes) -> None:
        """Places it on a landscape: by two θ, or by one and its `heights`."""
        self.path = f"theta{axes[0]}", f"theta{axes[1]}" if len(axes) == 2 else "heights"
        places = np.array([self.series[name] for name in self.path])
        steps = abs(np.diff(places[:, :FOOTPRINTS]))
        long = (steps > SHORTEST_STEP * np.ptp(places, axis=1, keepdims=True)).any(axis=0)
        self.sent["footprints"] = [0, *(np.flatnonzero(long) + 1).tolist()]

    @cached_property
    def hovered(self) -> Floats:
        """A row for each frame: its step, J, J − least cost and θ."""
        return np.column_stack([self.series[name] for name in self.sent["hover"]])


def _add_fit(
    frames: History, run: BaseRun, thetas: Floats, axes: Axes | None, fitted: bool
) -> None:
    """With `axes` it gets a path, and a `fitted` one is on the Fit chart."""
    problem = run.problem
    names = [f"θ{subscript(j + 1 - problem.first_slope)}" for j in range(problem.n)]
    frames.add_thetas(names, thetas, axes or ())
    if axes and len(axes) == 1:
        cut = slices.slice_of(run, axes)
        frames.add("heights", cut.heights(thetas), "f8")
        frames.add("slopes", cut.slopes(thetas))
    if axes:
        frames.add_path(axes)
    if fitted:
        frames.add("coefficients", problem.scaling.coefficients(thetas), "f8")


def history(
    run: BaseRun, records: Ints, axes: Axes | None, fitted: bool, homework: bool,
    measure: Measure = ONE_J,
) -> History:  # fmt: skip
    """These records of a run. For `homework` they do not hold the least cost."""
    steps, settings = run.steps[records], run.settings
    excess, least = (run.costs, 0) if homework else (run.excess, run.problem.floor)
    frames = History(run, steps, excess[records], least)
    _add_fit(frames, run, run.thetas[records], axes, fitted)
    frames.sent["diverged"] = len(records) > 1 and run.status == "diverged"
    if run.held_out_costs is not None:
        frames.add("heldOut", run.held_out_costs[records])
        frames.plotted["held"] = "heldOut"
    frames.compare_by(measure, run, run.thetas[records])
    if fitted and run.stochastic and run.problem.m <= SMALL:
        assert settings.batch_size is not None
        used = batches(steps, run.problem.m, settings.batch_size, settings.shuffle, settings.seed)
        frames.add("batches", used, "i1")
    return frames


def rival_history(
    rival: Rival, run: BaseRun, axes: Axes, fitted: bool, measure: Measure
) -> History | None:
    """As much of a rival as can be drawn, if any."""
    kept = np.arange(len(rival.steps))
    if len(kept) > MOST_FRAMES:
        kept = np.unique(np.geomspace(1, len(kept), MOST_FRAMES).round().astype(int)) - 1
    thetas = None if rival.thetas is None else np.asarray(rival.thetas, float)[kept]
    with np.errstate(all="ignore"):
        if thetas is not None:
            costs = run.problem.costs(thetas)
        else:
            costs = np.asarray(rival.costs, float)[kept]
    sane = abs(costs) < LARGEST
    if thetas is not None:
        sane &= (abs(thetas) < LARGEST).all(axis=1)
    end = len(sane) if sane.all() else int(sane.argmin())
    steps, thetas = np.asarray(rival.steps)[kept[:end]], None if thetas is None else thetas[:end]
    if not end:
        return None
    frames = History(run, steps, costs[:end] - run.problem.floor, run.problem.floor)
    if thetas is not None:
        _add_fit(frames, run, thetas, axes, fitted)
    frames.compare_by(measure, run, thetas)
    return frames

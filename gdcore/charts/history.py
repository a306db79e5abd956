"""What the player is told of each run: its frames, and where each lies on the charts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.charts import landscape
from gdcore.charts.figure import Spec, compact, packed
from gdcore.charts.frames import MOST_FRAMES
from gdcore.charts.points import SMALL
from gdcore.run import Run
from gdcore.solver.shuffling import batches

LARGEST = 1e150  # a rival is drawn until its numbers pass this


@dataclass(frozen=True, eq=False)
class Rival:
    """A run that was made elsewhere, such as a student's own, in the θ of the run that it races.

    Without `costs`, they are those of its `thetas`. Without `thetas`, only its costs are drawn.
    """

    label: str
    steps: Ints
    thetas: Floats | None = None
    costs: Floats | None = None


class Frames(NamedTuple):
    """As much of a rival as can be drawn."""

    label: str
    steps: Ints
    thetas: Floats | None
    costs: Floats


def frames_of(rival: Rival, run: Run) -> Frames:
    kept = np.arange(len(rival.steps))
    if len(kept) > MOST_FRAMES:
        kept = np.unique(np.geomspace(1, len(kept), MOST_FRAMES).round().astype(int)) - 1
    thetas = None if rival.thetas is None else np.asarray(rival.thetas, float)[kept]
    with np.errstate(all="ignore"):
        if rival.costs is None and thetas is not None:
            costs = run.problem.costs(thetas)
        else:
            costs = np.asarray(rival.costs, float)[kept]
    sane = abs(costs) < LARGEST
    if thetas is not None:
        sane &= (abs(thetas) < LARGEST).all(axis=1)
    end = len(sane) if sane.all() else int(sane.argmin())
    thetas = None if thetas is None else thetas[:end]
    return Frames(rival.label, np.asarray(rival.steps)[kept[:end]], thetas, costs[:end])


def history(run: Run, records: Ints, on: str | None, axes: landscape.Axes, fitted: bool) -> Spec:
    """`on` names the landscape that the run lies on, if any. A `fitted` one is on the Fit chart."""
    steps, thetas, excess = run.steps[records], run.thetas[records], run.excess[records]
    told = _frames(run, steps, excess) | {"diverged": len(records) > 1 and run.status == "diverged"}
    if run.held_out_costs is not None:
        told["heldOut"] = compact(run.held_out_costs[records])
    if on:
        told |= _on_landscape(run, thetas, axes) | {"on": on}
    if fitted:
        told["coefficients"] = _coefficients(run, thetas)
    if fitted and run.stochastic and run.problem.m <= SMALL:
        settings, size = run.settings, run.settings.batch_size
        assert size is not None
        used = batches(steps, run.problem.m, size, settings.shuffle, settings.seed)
        told["batches"] = packed(used, "i1")
    return told


def rival_history(rival: Frames, run: Run, axes: landscape.Axes, fitted: bool) -> Spec:
    _, steps, thetas, costs = rival
    told = _frames(run, steps, costs - run.least_cost)
    if thetas is not None:
        told |= _on_landscape(run, thetas, axes) | {"on": "landscape"}
    if thetas is not None and fitted:
        told["coefficients"] = _coefficients(run, thetas)
    return told


def _frames(run: Run, steps: Ints, excess: Floats) -> Spec:
    return {
        "stepsPerPass": run.steps_per_pass,
        "lastStep": run.last_step,
        "leastCost": run.least_cost,
        "steps": packed(steps, "f4" if steps[-1] <= 2**24 else "f8"),
        "excess": compact(excess),
    }


def _coefficients(run: Run, thetas: Floats) -> Spec:
    return packed(run.problem.scaling.coefficients(thetas).ravel())


def _on_landscape(run: Run, thetas: Floats, axes: landscape.Axes) -> Spec:
    return {name: compact(values) for name, values in landscape.places(run, thetas, axes).items()}

"""Random runs of every kind, and what must hold of a run for each cause that its verdict names.

Each claim is held against whole runs and NumPy, not against the verdict's own trials.
"""

import random
import re

import numpy as np
import pandas as pd
from scipy.optimize import linprog

import gdcore
from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import RULES
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.stopping import STOPS
from tests.support import CARS


def random_table(seed):
    draw = np.random.default_rng(seed)
    features, rows = draw.integers(1, 5), draw.integers(12, 60)
    x = draw.normal(size=(rows, features)) + draw.choice([0, 1, 4]) * draw.normal(size=(rows, 1))
    y = draw.choice([0, 5, 5, 3000]) + x @ draw.normal(0, 2, features) + draw.normal(size=rows)
    x = (x + draw.normal(0, 2, features)) * 10 ** draw.uniform(-1, 1, features)
    frame = pd.DataFrame(x, columns=[f"x{j}" for j in range(features)])
    return frame.assign(twin=3 * frame["x0"] - 1) if seed % 15 == 0 else frame, y


def random_run(seed):
    pick = random.Random(seed)
    one_of = pick.choice
    if seed % 2:
        x = CARS[one_of([["wt"], ["wt"], ["hp"], ["wt", "hp"], ["wt", "disp", "cyl"]])]
        y = CARS["mpg"].to_numpy()
    else:
        x, y = random_table(seed)
    loss = one_of(["half-mse", *LOSSES])
    if LOSSES[loss].classifies:
        y = y + np.random.default_rng(seed).normal(0, y.std() / 2, len(y)) > np.median(y)
    settings = {
        "loss": loss,
        "scale": one_of([False, False, True, True, "min-max"]),
        "rule": one_of(["plain"] * 4 + list(RULES)),
        "batch_size": one_of([None, None, None, 1, 4]),
        "schedule": one_of(["constant"] * 3 + list(SCHEDULES)),
        "decay": one_of([None, None, 0.01, 1]),
        "degree": one_of([1, 1, 1, 2, 3] + [8, 16] * (x.shape[1] == 1)),
        "ridge": one_of([0, 0, 0, 0.1, 30]),
        "holdout": one_of([0, 0, 0.2, 0.5]),
        "holdout_seed": seed,
        "intercept": pick.random() < 0.9,
        "iterations": one_of([1, 5, 30, 100, 100, 1000, 1000]),
    }
    run = gdcore.fit(x, y, alpha=10 ** pick.uniform(-4, 0.7), **settings)
    if run.limit and pick.random() < 0.3:
        run = run.refit(alpha=run.limit * pick.uniform(0.7, 1))
    if pick.random() < 0.15:
        run = run.refit(start=np.random.default_rng(seed).normal(0, 3, len(run.theta)))
    return run if seed < 1200 else in_a_courses_terms(run, pick)


def in_a_courses_terms(run, pick):
    if pick.random() < 0.15 and run.settings.intercept:
        run = run.refit(features=[], start=None)
    if pick.random() < 0.9:
        run = run.refit(stop=pick.choice(list(STOPS)), tolerance=10 ** pick.uniform(-4, 1.5))
    return run.refit(iterations=0) if pick.random() < 0.05 else run


def costs(run):
    return run.history["cost"].to_numpy()


def starting_cost(run):
    return max(costs(run)[0], run.refit(start=None, iterations=1).costs[0])


def late(run, column="cost"):
    history = run.history
    return history[column][history["step"] >= history["step"].iloc[-1] * 3 // 4].to_numpy()


def excess(run):
    return late(run).mean() - run.least_cost


def near(run):
    return run.cost <= max(1.01 * run.least_cost, 1e-6 * run.problem.typical_cost)


def mended(run, after):
    """Within 1% or, for a batch run that had been there for some time, converged."""
    if run.passes_to_near is None or run.stochastic:
        return near(after)
    return after.status == "converged"


def figure(pattern, run):
    return float(re.search(pattern.replace("#", r"([\d.,e−]*\d)"), run.verdict.text)[1]
                 .replace(",", "").replace("−", "-"))  # fmt: skip


def said(value, printed, digits):
    return abs(value - printed) <= 0.51 * 10 ** (1 - digits) * abs(value)


def design(run):
    """The terms of the fitted rows, centred if there is an intercept, and each at length 1."""
    x = run.model.terms.apply(run.model.table.drop(index=run.held_out))
    x = x - x.mean(axis=0) * run.settings.intercept
    return x / np.linalg.norm(x, axis=0)


def scaled(run, **changes):
    """The run on scaled features, from the line on which it started."""
    other = run.refit(scale=True, start=None, iterations=1)
    line = run.problem.scaling.coefficients(run.thetas[0])
    return run.refit(scale=True, start=other.problem.scaling.theta(line), **changes)


def converged(run):
    assert run.cost <= max(1.01 * run.least_cost, 1e-6 * run.problem.typical_cost)
    assert np.allclose(run.coefficients, run.exact, rtol=1.001e-3, atol=1e-4)


def diverged(run):
    if "a longer run" in run.verdict.text or "the limit" in run.verdict.text:
        run = run.refit(stop=None) if run.limit else run
        decay = run.settings.decay_over(run.iterations)
        run = run.refit(iterations=100_000 if run.limit else 5000, decay=decay)
    assert run.overflowed or costs(run).max() > 1e3 * costs(run)[0]


def collinear(run):
    x = design(run)
    assert run.settings.ridge == 0
    assert np.linalg.matrix_rank(x, tol=1e-12) < x.shape[1]
    if run.settings.degree > 1 and len(run.model.features) == 1:
        values = run.model.table.drop(index=run.held_out)[run.model.features[0]].nunique()
        assert values < len(run.theta)


def precision(run):
    assert np.linalg.cond(design(run)) > 1e11
    assert run.exact.isna().all()
    assert not run.least_cost > costs(run).min()


def separable(run):
    if "cannot tell" in run.verdict.text:
        assert np.isnan(run.least_cost)
        return
    rows = run.refit(scale=True, start=None, iterations=1).problem.every_row()
    sides = rows[:, :-1] * (2 * rows[:, -1:] - 1)
    # A linear program finds a direction that suits some rows and harms none.
    assert linprog(-sides.sum(axis=0), -sides, np.zeros(len(sides)), bounds=(-1, 1)).fun < -1e-7


def overfit(run):
    held = run.history["held_out_cost"].to_numpy()
    assert held[-1] > 1.1 * held[1:].min()
    assert run.cost < costs(run)[1 + held[1:].argmin()]
    assert said(held[-1], figure("to # while", run), 3)
    stopped = run.refit(**run.verdict.remedies[0].changes)
    assert stopped.held_out_costs[-1] < held[-1] / 1.1
    assert stopped.verdict.cause != "overfit"


def stopped_early(run):
    then = figure("it is #", run)
    assert then > 1.09 * run.held_out_costs[-1]
    if "after" in run.verdict.text:
        longer = run.refit(iterations=int(figure("overfit: after #", run)), stop=None)
        assert said(longer.held_out_costs[-1], then, 2)
        assert longer.cost < run.cost


def hovering(run):
    text, top = run.verdict.text, figure("up to about #", run)
    top *= run.least_cost / 100 if re.search(r"up to about \S+%", text) else 1
    assert run.cost - run.least_cost <= 1.06 * top + 1e-12 * run.cost
    assert late(run).max() <= 1.01 * starting_cost(run)
    if "Smaller steps" in text:
        assert excess(run.refit(alpha=run.alpha / 3, iterations=3 * run.iterations)) < excess(run)
    assert run.stochastic or "rows" not in text


def zigzag(run):
    assert 0.75 * run.limit < run.alpha <= run.limit * (1 + 1e-12)
    if "creeps" in run.verdict.text:
        scales(run)
    else:
        smaller = (run.refit(alpha=run.alpha * share) for share in np.linspace(0.2, 0.99, 40))
        assert min(each.cost for each in smaller) < run.cost


def wrong_alpha(run):
    if "With α" not in run.verdict.text:
        assert np.diff(costs(run)).max() > 0
        assert costs(run.refit(alpha=run.alpha * 1e-150)).max() <= 1.001 * costs(run)[0]
        return
    other = run.refit(alpha=figure("With α = #", run))
    assert (other.alpha > run.alpha) == (run.verdict.cause == "small-alpha")
    if "ends at J" in run.verdict.text:
        assert said(other.cost, figure("ends at J = #", run), 4)
        assert other.cost - run.least_cost < (run.cost - run.least_cost) / 100
    else:
        assert other.status == "converged" if "run converges" in run.verdict.text else near(other)
        assert "closer" not in run.verdict.text or late(other).max() < late(run).max()


def decayed(run):
    assert mended(run, run.refit(schedule="constant"))


def scales(run):
    assert mended(run, scaled(run)) or mended(run, scaled(run, alpha=None))
    for other in (run.refit(alpha=alpha) for alpha in np.geomspace(1e-8, 100, 60)):
        if run.passes_to_near is None:  # a run that only passes through is not mended
            assert other.passes_to_near is None or other.overshot, other.alpha
        elif not run.stochastic:
            assert other.status != "converged" or other.overshot, other.alpha


def correlated(run):
    x = design(run)
    assert np.linalg.cond(x) ** 2 > 14
    if not (run.settings.ridge or run.settings.start):
        y = run.model.table.drop(index=run.held_out)[run.model.target]
        settings = run.settings.changed() | {"degree": 1, "holdout": 0, "scale": True}
        terms = np.linalg.qr(x).Q
        others = [
            gdcore.fit(terms, y.to_numpy(), **settings | {"alpha": a}) for a in (run.alpha, None)
        ]
        assert any(mended(run, other) for other in others)


def short(run):
    lengths = (
        run.verdict.iterations_needed or 0,
        *(n * 10**k for k in range(1, 5) for n in (1, 3)),
    )
    longer = (n for n in lengths if n > run.iterations)
    assert any(mended(run, run.refit(iterations=n)) for n in longer)


def several(run):
    if "two reasons" in run.verdict.text and "scal" in run.verdict.text:
        assert near(scaled(run, alpha=None))
        assert scaled(run).passes_to_near is None or run.passes_to_near is not None
    elif "two reasons" not in run.verdict.text:
        assert "because" not in run.verdict.text


def stopped(run):
    text = run.verdict.text
    assert figure(f"ended the run at {run.pass_name} #", run) * run.steps_per_pass == run.steps[-1]
    assert ("That is still" in text) != near(run)
    assert "far from" not in text or run.cost > 1.05 * run.least_cost
    for remedy in run.verdict.remedies:
        after = run.refit(**remedy.changes)
        if "tolerance" in remedy.changes:
            assert after.stopped
            assert mended(run, after)


def no_steps(run):
    assert (len(run.history), run.verdict.tone, run.verdict.remedies) == (1, "calm", ())
    assert run.status == "unfinished"
    assert said(run.cost, figure("J = #", run), 6)


CLAIMS = {
    "converged": converged, "diverged": diverged, "collinear": collinear, "precision": precision,
    "separable": separable, "overfit": overfit, "stopped-early": stopped_early,
    "hovering": hovering, "zigzag": zigzag, "large-alpha": wrong_alpha, "small-alpha": wrong_alpha,
    "decayed": decayed, "scales": scales, "correlated": correlated, "short": short,
    "several": several, "stopped": stopped, "no-steps": no_steps,
}  # fmt: skip


def no_overshoot_is_hidden(run):
    verdict, start = run.verdict, starting_cost(run)
    if costs(run).max() > 10 * start or run.cost > 1.1 * start:
        assert "overshoot" in verdict.text or "above" in verdict.text.partition("the limit")[0]
        assert verdict.tone in ("warning", "bad")


def remedies_change_the_run(run):
    for remedy in run.verdict.remedies:
        after = run.refit(**remedy.changes)
        assert not np.array_equal(costs(after), costs(run)), remedy
        assert after.status != "diverged" or remedy.label.startswith(("Drop", "Stop")), remedy
        assert run.settings.schedule == "constant" or "let α decay" not in remedy.label.lower()


def first_remedies_come_to_an_end(run):
    seen = []
    while run.verdict.remedies:
        assert (run.settings, run.terms) not in seen
        assert len(seen) < 6
        seen.append((run.settings, run.terms))
        run = run.refit(**run.verdict.remedies[0].changes)

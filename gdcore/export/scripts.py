"""A script that repeats a run as a course would write it, in NumPy or in base R.

The user's names appear in it only as string literals.
"""

import textwrap
from collections import Counter

from gdcore.arrays import Floats
from gdcore.explain import notation
from gdcore.export import script_data
from gdcore.export.languages import Language
from gdcore.run import BaseRun
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.stopping import STOPS
from gdcore.wording import spelt_out


def why_no_script(run: BaseRun) -> str | None:
    if run.stochastic and run.settings.shuffle and run.iterations:
        return (
            "There is no script for shuffled rows, since NumPy and R would put them in another "
            "order: turn shuffling off to get one."
        )
    return None


def script(run: BaseRun, language: Language, data_file: str, title: str = "") -> str:
    """The script's text. It stops where the run's history does, should that overflow."""
    writer = _Writer(run, language)
    paragraphs = [
        writer.head(title),
        writer.data(data_file),
        writer.terms(),
        writer.scaling(),
        writer.functions(),
        writer.constants(),
        writer.measures(),
        writer.loop(),
        writer.results(),
    ]
    return "\n\n".join("\n".join(lines).strip() for lines in paragraphs if lines) + "\n"


def _numbers(values: Floats) -> str:
    return ", ".join(repr(value).removesuffix(".0") for value in values.tolist())


class _Writer:
    """Writes a script. Each public method gives the lines of one paragraph."""

    def __init__(self, run: BaseRun, language: Language) -> None:
        self.run, self.language = run, language
        self.model, self.problem, self.settings = run.model, run.problem, run.settings
        self.rule, self.loss = RULES[run.settings.rule], run.problem.loss
        self.matrices = ["X"] if run.model.held is None else ["X", "X_held"]
        self.penalised = "penalised * " if run.problem.intercept else ""
        self.stop = STOPS[run.settings.stop] if run.settings.stop and run.iterations else None

    def _line(self, key: str, /, **values: object) -> str:
        return self.language.lines[key].format(**values)

    def _code(self, formula: str, **names: str) -> str:
        language = self.language
        code = notation.code(formula, {**language.names, **names}, language.prefix)
        return code.replace(" ** ", language.power)

    def _loss_code(self, formula: str, x: str, y: str) -> str:
        language = self.language
        code = notation.in_x_and_theta(
            self.loss, formula, {**language.names, "y": y}, language.prefix
        )
        return code.replace("X @ theta", self._line("predict", X=x)).replace(" ** ", language.power)

    def _set(self, name: str, value: object) -> str:
        return f"{name} {self.language.assign} {value}"

    def _column(self, index: int, power: int = 1) -> str:
        column = self._line("column", index=index + self.language.first_index)
        return column if power == 1 else f"{column}{self.language.power}{power}"

    def _function(self, name: str, arguments: str, steps: list[str], value: str) -> str:
        body = "\n    ".join([*steps, self._line("return", value=value)])
        return self._line("function", name=name, arguments=arguments, body=body)

    def head(self, title: str) -> list[str]:
        words = spelt_out(f"{title} Gradient descent: {self.run.method}.".strip(), "ascii")
        return [*(f"# {line}" for line in textwrap.wrap(words, 86)), self._line("imports")]

    def data(self, file: str) -> list[str]:
        features, form = self.model.terms.features, script_data.form(self.model)
        held = "the features, then the target" if features else "only the target"
        lines = [f"# Each row of the data holds {held}."]
        if any(feature.levels for feature in features) or self.loss.classifies:
            lines.append("# A category is the number of its level, counted from 0.")
        if any(feature.origin is not None for feature in features):
            lines.append("# A date is a number of days.")
        rows, columns = script_data.shape(self.model)
        if form != "inline":
            return [*lines, self._line(form, file=file, rows=rows, columns=columns)]
        written = ",\n    ".join(
            self._line("row", values=_numbers(row))
            for block in script_data.blocks(self.model)
            for row in block
        )
        return [*lines, self._line(form, rows=written, columns=columns)]

    def terms(self) -> list[str]:
        columns, terms = [], self.model.terms
        for index, feature in enumerate(terms.features):
            column = self._column(index)
            columns += [f"{column} == {level}" for level in range(1, len(feature.levels))]
            columns += [] if feature.levels else [column]
        for factors in terms.products:
            columns.append(" * ".join(self._column(*each) for each in Counter(factors).items()))
        as_they_are = columns == [self._column(index) for index in range(len(terms.features))]
        lines = [
            self._line("terms", names=", ".join(map(self.language.string, self.run.terms))),
            self._line("features" if as_they_are else "columns", columns=",\n    ".join(columns)),
            self._line("target"),
        ]
        if self.model.held is None:
            return [*lines, self._set("m", self._line("length", of="y"))]
        m = self._set("m", self.problem.m)
        return [*lines, f"{m}  # the rows after these were held out", self._line("split")]

    def scaling(self) -> list[str]:
        lines, intercept = [], self.problem.intercept
        if self.settings.scale and self.model.rows.names:
            scaling, statistic = SCALINGS[self.settings.scale], self.language.statistic
            lines += [self._set("shift", statistic(scaling.shift))] if intercept else []
            lines.append(self._set("unit", statistic(scaling.unit)))
            for index in self.model.rows.constant.nonzero()[0]:
                lines.append(self._line("unscaled", index=index + self.language.first_index))
            scale = "standardise" if intercept else "divide"
            lines += [self._line(scale, X=matrix) for matrix in self.matrices]
        if intercept:
            lines += [self._line("ones", X=matrix) for matrix in self.matrices]
        return lines

    def functions(self) -> list[str]:
        loss, steps = self.loss, []
        lines = [self._set(*each) for each in self.settings.loss_parameters.items()]
        formula, divisor = notation.without_divisor(loss.finite_formula or loss.formula)
        if loss.probability:
            value = self._code(loss.probability_formula)
            lines.append(self._function(loss.probability.__name__, "z", [], value))
            why = f"# {loss.formula}, in a form that stays finite"
            steps, losses = [self._set("z", self._line("predict", X="X")), why], self._code(formula)
        else:
            losses = self._loss_code(formula, "X", "y")
        total = self._line("sum" if loss.summed else "average", of=losses)
        value = notation.times(total, loss.weight / divisor)
        return [*lines, self._function("cost", "X, y, theta", steps, value)]

    def constants(self) -> list[str]:
        run, settings, n = self.run, self.settings, self.problem.n
        values: dict[str, object] = {"alpha": run.alpha}
        if settings.schedule != "constant":
            values = {"first_alpha": run.alpha, "decay": settings.decay_over(run.iterations)}
        if self.stop:
            values["tolerance"] = settings.tolerance
        if run.stochastic:
            values |= {"batch_size": settings.batch_size, "steps_per_pass": run.steps_per_pass}
        values = values | settings.hyperparameters if run.iterations else {}
        if settings.ridge:
            values["ridge"] = settings.ridge
        values["theta"] = zeros = self._line("zeros", n=n)
        if settings.start is not None:
            values["theta"] = self._line("vector", values=_numbers(run.thetas[0]))
        values |= dict.fromkeys(self.rule.remembers if run.iterations else (), zeros)
        lines = [self._set(*each) for each in values.items()]
        if settings.ridge and self.problem.intercept:
            lines.append(self._line("penalised", n=n))
        return lines

    def _gradient(self, x: str, y: str) -> tuple[str, str]:
        """The line that finds the errors of these rows, and the gradient from them."""
        loss, size = self.loss, "m" if x == "X" else self._line("length", of=y)
        product, ridge = self._line("transposed", X=x), "ridge / m"
        if loss.summed:  # a batch has its own rows' share of the penalty
            ridge = "ridge" if x == "X" else f"ridge * {size} / m"
        gradient = notation.times(product if loss.summed else f"{product} / {size}", loss.weight)
        if self.settings.ridge:
            gradient += f" + {notation.times(f'{ridge} * {self.penalised}theta', loss.weight)}"
        return self._set("error", self._loss_code(loss.derivative_formula, x, y)), gradient

    def _full_cost(self) -> str:
        if not self.settings.ridge:
            return "cost(X, y, theta)"
        squares = self._line("sum", of=self.penalised + self._code("theta**2"))
        ridge = "ridge" if self.loss.summed else "ridge / m"
        return f"cost(X, y, theta) + {notation.times(f'{ridge} * {squares}', self.loss.weight / 2)}"

    def _test(self) -> str:
        """The stopping rule's test, or nothing."""
        if self.stop is None:
            return ""
        # Batch descent has just found the gradient at the start of its pass.
        gradient = "full_gradient({0})" if self.run.stochastic else "gradient"
        cost = "full_cost({0})" if self.settings.ridge else "cost(X, y, {0})"
        return f"{self._code(self.stop.formula, gradient=gradient, cost=cost)} < tolerance"

    def measures(self) -> list[str]:
        """The functions of θ alone that the stopping rule, or a run of no steps, calls."""
        lines, test = [], self._test()
        if "full_cost" in test:
            lines.append(self._function("full_cost", "theta", [], self._full_cost()))
        if "full_gradient" in test or not self.run.iterations:
            error, gradient = self._gradient("X", "y")
            lines.append(self._function("full_gradient", "theta", [error], gradient))
        return lines

    def loop(self) -> list[str]:
        run, settings, test, body = self.run, self.settings, self._test(), []
        if not run.iterations:
            return []
        if "before" in test:
            note, begins = self._set("before", "theta"), self._line("pass begins")
            body.append(self._line("if", test=begins, then=note) if run.stochastic else note)
        if settings.schedule != "constant":
            passes = "(step - 1) / steps_per_pass" if run.stochastic else "step - 1"
            rate = self._code(SCHEDULES[settings.schedule].formula, alpha="first_alpha")
            body += [self._set("passes", passes), self._set("alpha", rate)]
        if run.stochastic:
            body.append(self._line("batch"))
        error, gradient = self._gradient(*("X_batch", "y_batch") if run.stochastic else ("X", "y"))
        body += [error, self._set("gradient", gradient)]
        for name, line in self.rule.formula.items():
            body.append(self._set(name, self._code(line, g="gradient", t="step")))
        if test:
            test = self._line("pass ends", test=test) if run.stochastic else test
            body.append(self._line("if", test=test, then="break"))
        most = run.steps[-1] if run.overflowed else run.iterations * run.steps_per_pass
        steps = self._line("steps", steps=most)
        return [steps, textwrap.indent("\n".join(body), "    "), *self.language.end]

    def results(self) -> list[str]:
        lines = [self._line("print theta"), self._line("print", value=self._full_cost(), label="J")]
        if self.model.held is not None:
            held = "cost(X_held, y_held, theta)"
            lines.append(self._line("print", value=held, label="J on the held-out rows"))
        if not self.run.iterations:
            lines.append(self._line("print gradient"))
        elif self.stop and self.run.steps[-1]:
            lines.append(self._line("print", value="step", label="steps"))
        return lines

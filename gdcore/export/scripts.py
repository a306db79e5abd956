"""A script that repeats a run as a course would write it, in NumPy or in base R.

The user's names appear in it only as string literals.
"""

from collections import Counter

from gdcore.explain import notation
from gdcore.export import script_data
from gdcore.export.languages import Language
from gdcore.export.script_writer import Writer, as_script, listed_numbers
from gdcore.run import BaseRun
from gdcore.solver.scalings import SCALINGS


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
    return as_script(
        writer.head(title),
        writer.data(data_file),
        writer.terms(),
        writer.scaling(),
        writer.functions(),
        writer.constants(),
        writer.measures(),
        writer.loop(),
        writer.results(),
    )


class _Writer(Writer[BaseRun]):
    def __init__(self, run: BaseRun, language: Language) -> None:
        super().__init__(run, language)
        self.model, self.problem, self.loss = run.model, run.problem, run.problem.loss
        self.matrices = ["X"] if run.model.held is None else ["X", "X_held"]
        self.penalised = "penalised * " if run.problem.intercept else ""

    def _loss_code(self, formula: str, x: str, y: str) -> str:
        language = self.language
        code = notation.in_x_and_theta(
            self.loss, formula, {**language.names, "y": y}, language.prefix
        )
        return code.replace("X @ theta", self._line("predict", X=x)).replace(" ** ", language.power)

    def _column(self, index: int, power: int = 1) -> str:
        column = self._line("column", index=index + self.language.first_index)
        return column if power == 1 else f"{column}{self.language.power}{power}"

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
            self._line("row", values=listed_numbers(row))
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

    def measures(self) -> list[str]:
        """The functions of θ alone that the stopping rule, or a run of no steps, calls."""
        lines, test = [], self._test()
        if "full_cost" in test:
            lines.append(self._function("full_cost", "theta", [], self._full_cost()))
        if "full_gradient" in test or not self.run.iterations:
            error, gradient = self._gradient("X", "y")
            lines.append(self._function("full_gradient", "theta", [error], gradient))
        return lines

    def constants(self) -> list[str]:
        lines = [self._set("ridge", self.settings.ridge)] if self.settings.ridge else []
        lines += super().constants()
        if self.settings.ridge and self.problem.intercept:
            lines.append(self._line("penalised", n=self.problem.n))
        return lines

    def _gradient_lines(self) -> list[str]:
        stochastic = self.run.stochastic
        error, gradient = self._gradient(*("X_batch", "y_batch") if stochastic else ("X", "y"))
        return [*[self._line("batch")] * stochastic, error, self._set("gradient", gradient)]

    def _cost_call(self) -> str:
        return "full_cost({0})" if self.settings.ridge else "cost(X, y, {0})"

    def _printed(self) -> dict[str, str]:
        held = {"J on the held-out rows": "cost(X_held, y_held, theta)"}
        return {"J": self._full_cost()} | (held if self.model.held is not None else {})

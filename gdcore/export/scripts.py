"""A script that repeats a run as a course would write it, in NumPy or in base R.

The user's names appear in it only as string literals.
"""

import re
import textwrap
from collections import Counter
from string import Template

from gdcore.arrays import Floats
from gdcore.export import script_data
from gdcore.export.languages import Language
from gdcore.run import Run
from gdcore.solver.rules import RULES

_SCALINGS = {  # the lines for the shift and for the unit
    True: ("mean", "sd"),
    "population": ("mean", "sd with n"),
    "range": ("mean", "range"),
    "min-max": ("least", "range"),
}
_RENAMED = {"g": "gradient", "t": "step"}
_SCHEDULES = {
    "inverse-time": "first_alpha / (1 + decay * passes)",
    "exponential": "first_alpha * exp(-decay * passes)",
}


def why_no_script(run: Run) -> str | None:
    if run.stochastic and run.settings.shuffle:
        return (
            "There is no script for shuffled rows, since NumPy and R would put them in another "
            "order: turn shuffling off to get one."
        )
    return None


def script(run: Run, language: Language, data_file: str, title: str = "") -> str:
    """It stops where the run's history does, should that overflow."""
    writer = _Writer(run, language)
    paragraphs = [
        writer.head(title),
        writer.data(data_file),
        writer.terms(),
        writer.scaling(),
        writer.functions(),
        writer.constants(),
        writer.loop(),
        writer.results(),
    ]
    return "\n\n".join("\n".join(lines).strip() for lines in paragraphs if lines) + "\n"


def _numbers(values: Floats) -> str:
    return ", ".join(repr(value).removesuffix(".0") for value in values.tolist())


def _from_tex(line: str) -> str:
    """One line of a rule's formula, as code."""
    names = {name: name for name in Template(line).get_identifiers()} | _RENAMED
    code = Template(line).substitute(names).replace(r"\cdot", "*").replace(r"\sqrt", "sqrt")
    code = code.replace(r"\frac", "").replace("}{", "} / {").replace("{", "(").replace("}", ")")
    return re.sub(r"(?<!\w)\((\w+)\)", r"\1", code)


class _Writer:
    """Each public method gives the lines of one paragraph."""

    def __init__(self, run: Run, language: Language) -> None:
        self.run, self.language = run, language
        self.model, self.problem, self.settings = run.model, run.problem, run.settings
        self.rule = RULES[run.settings.rule]
        self.matrices = ["X"] if run.model.held is None else ["X", "X_held"]
        self.penalised = "penalised * " if run.problem.intercept else ""

    def _line(self, key: str, /, **values: object) -> str:
        return self.language.lines[key].format(**values)

    def _spelt(self, formula: str) -> str:
        for shared, own in self.language.spelling.items():
            formula = re.sub(shared, own, formula)
        return formula

    def _column(self, index: int, power: int = 1) -> str:
        column = self._line("column", index=index + self.language.first_index)
        return column if power == 1 else self._spelt(f"{column}^{power}")

    def head(self, title: str) -> list[str]:
        method = self.run.method.replace("α", "alpha").replace("λ", "lambda")
        words = f"{title} Gradient descent: {method}.".strip()
        return [*(f"# {line}" for line in textwrap.wrap(words, 86)), self._line("imports")]

    def data(self, file: str) -> list[str]:
        features, form = self.model.terms.features, script_data.form(self.model)
        lines = ["# Each row of the data holds the features, then the target."]
        if any(feature.levels for feature in features) or self.problem.logistic:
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
            return [*lines, self._spelt(f"m <- {self._line('length', of='y')}")]
        m = self._spelt(f"m <- {self.problem.m}")
        return [*lines, f"{m}  # the rows after these were held out", self._line("split")]

    def scaling(self) -> list[str]:
        lines, intercept = [], self.problem.intercept
        if self.settings.scale:
            shift, unit = map(self._line, _SCALINGS[self.settings.scale])
            lines += [self._spelt(f"shift <- {shift}")] if intercept else []
            lines.append(self._spelt(f"unit <- {unit}"))
            for index in self.model.rows.constant.nonzero()[0]:
                lines.append(self._line("unscaled", index=index + self.language.first_index))
            scale = "standardise" if intercept else "divide"
            lines += [self._line(scale, X=matrix) for matrix in self.matrices]
        if intercept:
            lines += [self._line("ones", X=matrix) for matrix in self.matrices]
        return lines

    def functions(self) -> list[str]:
        def function(name: str, arguments: str, steps: list[str], value: str) -> str:
            body = "\n    ".join([*steps, self._line("return", value=value)])
            return self._spelt(self._line("function", name=name, arguments=arguments, body=body))

        z = self._line("predict", X="X")
        if self.problem.logistic:
            log_loss = self._line("average", of=self._line("log loss"))
            why = "# -y log(p) - (1 - y) log(1 - p) for p = sigmoid(z), in a form that stays finite"
            return [
                function("sigmoid", "z", [], "1 / (1 + exp(-z))"),
                function("cost", "X, y, theta", [f"z <- {z}", why], log_loss),
            ]
        mse = self._line("average", of="error^2")
        value = mse if self.settings.loss == "mse" else f"{mse} / 2"
        return [function("cost", "X, y, theta", [f"error <- {z} - y"], value)]

    def constants(self) -> list[str]:
        run, settings, n = self.run, self.settings, self.problem.n
        values: dict[str, object] = {"alpha": run.alpha}
        if settings.schedule != "constant":
            values = {"first_alpha": run.alpha, "decay": settings.decay_over(run.iterations)}
        if settings.ridge:
            values["ridge"] = settings.ridge
        if run.stochastic:
            values |= {"batch_size": settings.batch_size, "steps_per_pass": run.steps_per_pass}
        values |= {name: getattr(settings.hyper, name) for name in self.rule.hyperparameters}
        values["theta"] = zeros = self._line("zeros", n=n)
        if settings.start is not None:
            values["theta"] = self._line("vector", values=_numbers(run.thetas[0]))
        values |= dict.fromkeys(self.rule.remembers, zeros)
        lines = [self._spelt(f"{name} <- {value}") for name, value in values.items()]
        if settings.ridge and self.problem.intercept:
            lines.append(self._line("penalised", n=n))
        return lines

    def loop(self) -> list[str]:
        run, settings, body = self.run, self.settings, []
        if settings.schedule != "constant":
            body.append(
                "passes <- (step - 1) / steps_per_pass" if run.stochastic else "passes <- step - 1"
            )
            body.append(f"alpha <- {_SCHEDULES[settings.schedule]}")
        x, y, size = "X", "y", "m"
        if run.stochastic:
            body += self._line("batch").splitlines()
            x, y, size = "X_batch", "y_batch", self._line("length", of="y_batch")
        z, twice = self._line("predict", X=x), "2 * " if settings.loss == "mse" else ""
        body.append(f"error <- {f'sigmoid({z})' if self.problem.logistic else z} - {y}")
        gradient = f"{twice}{self._line('transposed', X=x)} / {size}"
        if settings.ridge:
            gradient += f" + {twice}ridge / m * {self.penalised}theta"
        body.append(f"gradient <- {gradient}")
        for name, line in self.rule.formula.items():
            body.append(f"{name} <- {_from_tex(line)}")
        return [
            self._line("steps", steps=run.steps[-1]),
            *(f"    {self._spelt(line)}" for line in body),
            *self.language.end,
        ]

    def results(self) -> list[str]:
        cost = "cost(X, y, theta)"
        if self.settings.ridge:
            share = "m" if self.settings.loss == "mse" else "(2 * m)"
            cost += f" + ridge / {share} * {self._line('sum', of=f'{self.penalised}theta^2')}"
        lines = [self._line("print theta"), self._line("print", value=self._spelt(cost), label="J")]
        if self.model.held is not None:
            held = "cost(X_held, y_held, theta)"
            lines.append(self._line("print", value=held, label="J on the held-out rows"))
        return lines

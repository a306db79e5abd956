"""The parts of a script that are the same for any J: its constants, its loop and its results."""

import textwrap
from abc import ABC, abstractmethod

from gdcore.arrays import Floats
from gdcore.explain import notation
from gdcore.export.languages import Language
from gdcore.function_run import AnyRun
from gdcore.solver.rules import RULES
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.stopping import STOPS
from gdcore.wording import spelt_out


def as_script(*paragraphs: list[str]) -> str:
    return "\n\n".join("\n".join(lines).strip() for lines in paragraphs if lines) + "\n"


def listed_numbers(values: Floats) -> str:
    return ", ".join(repr(value).removesuffix(".0") for value in values.tolist())


class Writer[Run: AnyRun](ABC):
    """Writes a script. Each public method gives the lines of one paragraph."""

    def __init__(self, run: Run, language: Language) -> None:
        self.run, self.language, self.settings = run, language, run.settings
        self.rule = RULES[run.settings.rule]
        self.stop = STOPS[run.settings.stop] if run.settings.stop and run.iterations else None

    @abstractmethod
    def _gradient_lines(self) -> list[str]:
        """Those that find an update's `gradient`."""

    @abstractmethod
    def _cost_call(self) -> str:
        """The call that finds J, with {0} for θ."""

    @abstractmethod
    def _printed(self) -> dict[str, str]:
        """The code for each result but θ, by its label."""

    def _line(self, key: str, /, **values: object) -> str:
        return self.language.lines[key].format(**values)

    def _code(self, formula: str, **names: str) -> str:
        language = self.language
        code = notation.code(formula, {**language.names, **names}, language.prefix)
        return code.replace(" ** ", language.power)

    def _set(self, name: str, value: object) -> str:
        return f"{name} {self.language.assign} {value}"

    def _function(self, name: str, arguments: str, steps: list[str], value: str) -> str:
        body = "\n    ".join([*steps, self._line("return", value=value)])
        return self._line("function", name=name, arguments=arguments, body=body)

    def head(self, title: str) -> list[str]:
        words = spelt_out(f"{title} Gradient descent: {self.run.method}.".strip(), "ascii")
        return [*(f"# {line}" for line in textwrap.wrap(words, 86)), self._line("imports")]

    def constants(self) -> list[str]:
        run, settings = self.run, self.settings
        values: dict[str, object] = {"alpha": run.alpha}
        if settings.schedule != "constant":
            values = {"first_alpha": run.alpha, "decay": settings.decay_over(run.iterations)}
        if self.stop:
            values["tolerance"] = settings.tolerance
        if run.stochastic:
            values |= {"batch_size": settings.batch_size, "steps_per_pass": run.steps_per_pass}
        values = values | settings.hyperparameters if run.iterations else {}
        values["theta"] = zeros = self._line("zeros", n=run.problem.n)
        if run.thetas[0].any():
            values["theta"] = self._line("vector", values=listed_numbers(run.thetas[0]))
        values |= dict.fromkeys(self.rule.remembers if run.iterations else (), zeros)
        return [self._set(*each) for each in values.items()]

    def _test(self) -> str:
        """The stopping rule's test, or nothing."""
        if self.stop is None:
            return ""
        # Batch descent has just found the gradient at the start of its pass.
        gradient = "full_gradient({0})" if self.run.stochastic else "gradient"
        test = self._code(self.stop.formula, gradient=gradient, cost=self._cost_call())
        return f"{test} < tolerance"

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
        body += self._gradient_lines()
        for name, line in self.rule.formula.items():
            body.append(self._set(name, self._code(line, g="gradient", t="step")))
        if test:
            test = self._line("pass ends", test=test) if run.stochastic else test
            body.append(self._line("if", test=test, then="break"))
        most = run.steps[-1] if run.overflowed else run.iterations * run.steps_per_pass
        steps = self._line("steps", steps=most)
        return [steps, textwrap.indent("\n".join(body), "    "), *self.language.end]

    def results(self) -> list[str]:
        lines = [self._line("print theta")]
        lines += [self._line("print", value=v, label=label) for label, v in self._printed().items()]
        if not self.run.iterations:
            lines.append(self._line("print gradient"))
        elif self.stop and self.run.steps[-1]:
            lines.append(self._line("print", value="step", label="steps"))
        return lines

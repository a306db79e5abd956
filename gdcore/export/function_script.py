"""A script that repeats a run on a typed function. It is printed from the tree, not the text."""

import unicodedata

from gdcore.export.languages import Language
from gdcore.export.script_writer import Writer, as_script
from gdcore.function_run import BaseFunctionRun
from gdcore.solver.formula.program import VARIABLES


def script(run: BaseFunctionRun, language: Language, title: str = "") -> str:
    writer = _FunctionWriter(run, language)
    return as_script(
        writer.head(title), writer.functions(), writer.constants(), writer.loop(), writer.results()
    )


def _in_ascii(name: str) -> str:
    return name if name.isascii() else unicodedata.name(name[0]).split()[-1].lower() + name[1:]


class _FunctionWriter(Writer[BaseFunctionRun]):
    def functions(self) -> list[str]:
        names = list(map(_in_ascii, self.run.variables))
        first = self.language.first_index
        unpacking = [self._set(name, f"point[{j}]") for j, name in enumerate(names, first)]
        renamed = dict(zip(VARIABLES, names, strict=False))
        cost, *slopes = (self._code(each, **renamed) for each in self.run.problem.formulas)
        gradient = self._line("vector", values=", ".join(slopes))
        return [
            self._function("cost", "point", unpacking, cost),
            self._function("full_gradient", "point", unpacking, gradient),
            self._line("terms", names=", ".join(map(self.language.string, names))),
        ]

    def _gradient_lines(self) -> list[str]:
        return [self._set("gradient", "full_gradient(theta)")]

    def _cost_call(self) -> str:
        return "cost({0})"

    def _printed(self) -> dict[str, str]:
        return {"J": "cost(theta)"}

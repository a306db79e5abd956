"""Reads costs: a list of them, a column of a table, or the lines of a log."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from gdcore.check.pasted.numbers import Numbers, from_tokens, from_values
from gdcore.check.pasted.text import (
    COUNTED,
    COUNTER,
    FLAGS,
    NUMBER,
    cleaned,
    counts_up,
    lines_of,
    styles,
    tokens_in,
)

_COST = r"(?:cost|loss|j|mse|error)"
NAMED_COST = re.compile(rf"(?<![a-z]){_COST}\b[^\d\n]{{0,30}}?(?<![\w.])({NUMBER})", FLAGS)
_ASSIGNED = re.compile(  # one cost, and not the first of a list
    rf"(?<![a-z]){_COST}\b[a-z ]{{0,20}}[:= ] ?({NUMBER})(?![ \t,;]*+{NUMBER})", FLAGS
)


def read_costs(given: Any) -> list[Numbers]:
    """The possible readings of some costs: a comma may part numbers, thousands or decimals."""
    indexed = isinstance(given, pd.Series) and given.index.dtype.kind == "i" and len(given)
    if isinstance(given, pd.DataFrame):
        given = given.to_csv()
    elif isinstance(given, Mapping) or (indexed and given.index[-1] >= len(given)):
        given = "\n".join(f"step {step}: {cost}" for step, cost in given.items())
    if not isinstance(given, str):
        return [from_values(given, "costs")]
    readings = []
    for text in styles(cleaned(given, "the costs")):
        labels, tokens = _in_log(text) or _in_columns(text)
        gap = tokens.index("...") if "..." in tokens and not labels else None
        costs = from_tokens([each for each in tokens if each != "..."], given, text, "the costs")
        steps = np.array(labels, dtype=np.int64) if labels else None
        readings.append(replace(costs, labels=steps, gap=gap if gap != len(costs) else None))
    return readings


def _in_log(text: str) -> tuple[list[int], list[str]] | None:
    """The costs in lines such as "Iteration 100: cost 4.5". One more after them is the last."""
    labels, tokens = [], []
    final: list[str] = []
    for line in text.split("\n"):
        cuts = [label.start() for label in COUNTED.finditer(line)]
        for start, end in pairwise([0, *cuts[1:], len(line)]):
            label, rest = COUNTED.search(line[start:end]), COUNTED.sub(" ", line[start:end])
            named = NAMED_COST.search(rest)
            costs = [named[1]] if named else [each for each in tokens_in(rest) if each != "..."]
            if label and costs:
                labels.append(int(label[1] or label[2]))
                tokens.append(costs[0])
                final = []
            elif named:
                final = costs
    return (labels, tokens + final) if labels else None


def _in_columns(text: str) -> tuple[list[int], list[str]]:
    lines = lines_of(text)
    rows = [line for line in lines if "..." not in line]
    heading = re.findall(r"[^\s,;|\"]+", text.strip().split("\n")[0])
    named = [k for k, word in enumerate(heading) if re.fullmatch(_COST, word, FLAGS)]
    tabular = len(heading) > 1 and not tokens_in(" ".join(heading))
    if named and tabular and rows and all(len(row) >= len(heading) for row in rows):
        counters = [k for k, word in enumerate(heading) if re.fullmatch(COUNTER, word, FLAGS)]
        first = [row[counters[0] - len(heading) if counters else 0] for row in rows]
        costs = [row[named[0] - len(heading)] for row in rows]
        return [int(each) for each in first] if counts_up(first) else [], costs
    if assigned := _ASSIGNED.findall(text):
        return [], assigned
    flat = [token for row in rows for token in row]
    paired = len(flat) % 2 == 0 and counts_up(flat[::2])
    if paired and (len(flat) > 2 and (len(rows) > 1 or not "".join(flat).isdecimal())):
        return [int(each) for each in flat[::2]], flat[1::2]
    return [], [token for line in lines for token in line]

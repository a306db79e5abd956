"""A made-up class, whose answers come from plain NumPy loops and are written as students write."""

import html
from typing import NamedTuple

import numpy as np

import gdcore
from tests.check.student import data, descend

LINEAR = {"alpha": 0.01, "iterations": 1500, "scale": False}
TASKS = {  # the features, and the keywords of `fit`
    "raw": (1, LINEAR | {"alpha": 0.001}),
    "scaled": (3, {"alpha": 0.01, "iterations": 400}),
    "logistic": (2, {"loss": "logistic", "alpha": 0.1, "iterations": 1000}),
    "adam": (2, {"rule": "adam", "alpha": 0.003, "iterations": 300}),
    "stop": (1, {"alpha": 0.02, "iterations": 3000, "stop": "improvement", "tolerance": 1e-5}),
}
FUNCTION = "x^2 + xy + 2y^2", {"start": [-5.123, 2.345], "alpha": 0.05, "iterations": 30}
SLIPS = [
    "sequential-update", "iterations", "alpha", "mse-gradient", "summed-gradient", "wrong-sign",
    "gradient-not-reset", "no-intercept", "scaling", "lost-row",
]  # fmt: skip

CODE = """import numpy as np
X = np.column_stack([np.ones(len(y)), data[:, 0]])
theta = np.zeros({n})
alpha = 0.01
m = 30
for i in range(1500):
    gradient = X.T @ (X @ theta - y) / m
    theta = theta - alpha * gradient  # step 2
print(theta)
"""
# `spaced` and `listed` are θ, `named` has a name for each, `j` is the last cost and `log` has more.
PLAIN = [
    "{spaced}", "[{spaced}]", "array([{listed}])", "({listed})", "{named}", "{named}, J = {j}",
    "theta = [{listed}]\ncost = {j}", "{spaced} {j}", "{column}", "[1] {spaced}", "{semicolons}",
    "I got [{listed}] after running it, with a final cost of {j}.", "{log}\ntheta = [{spaced}]",
    "{log}\n[{spaced}]", CODE + "[{spaced}]", "theta <- c({listed})", "Question 3: {listed}",
    "Student 20271234, group 4. My answer is {spaced}", "As expected, θ = ({listed}). Thanks!",
    "With alpha = 0.01 and 1500 iterations: {listed}", "start: theta = [{zeros}]\nend: {spaced}",
    "<tf.Tensor: shape=({n},), dtype=float64, numpy=array([{listed}])>",
    "Since 0 < step and I get [{listed}], old > new", "```\n[{spaced}]\n```",
]  # fmt: skip
MARKED_UP = [
    '<p dir="ltr" style="text-align: left; margin: 0.5em 12px;">{text}</p>',
    '<div class="h5p"><pre>{escaped}</pre></div>\n<p>&nbsp;</p>',
    '<p><span style="font-size: 0.9375rem; color: #212529;">{text}</span><br></p>',
]
JUNK = [
    "see attached", "I ran out of time, sorry", "???", "n/a", "#NAME?", "NA", "hw3_final_v2.ipynb",
    "See questions 3 and 4", "I used Python 3.12 and NumPy 2.1", "12/01/2027", "42", "😀",
    "alpha = 0.01, iterations = 1500", CODE.format(n=2), "https://colab.example.com/drive/1a2B3",
    'Traceback (most recent call last):\n  File "hw.py", line 12, in <module>\n'
    "ValueError: shapes (30,2) and (3,) not aligned", '<p><img src="1.png" width="640"></p>',
]  # fmt: skip
BLANKS = [None, np.nan, "", " \n", "-", "<p><br></p>", "&nbsp;", "<p>&nbsp;</p>\n<p></p>"]


class Student(NamedTuple):
    text: object
    truth: str  # right, slip, pair, other (numbers that no program made), junk or blank
    slips: tuple[str, ...] = ()


def rows_of(task):
    features, method = TASKS[task]
    return data(5, rows=100, features=features, logistic=method.get("loss") == "logistic")


def run_for(task):
    if task == "function":
        return gdcore.minimize(FUNCTION[0], **FUNCTION[1])
    return gdcore.fit(*rows_of(task), **TASKS[task][1])


@np.errstate(all="ignore")
def on_rows(task, slips):
    """θ and the costs. A stopping rule is watched for in a longer run."""
    method = TASKS[task][1]
    if "stop" in method:
        costs = descend(*rows_of(task), set(slips) - {"iterations"}, **method)[2]
        (met,) = np.nonzero(abs(costs[1:] - costs[:-1]) < method["tolerance"])
        method = method | {"iterations": met[0] + 1 if len(met) else method["iterations"]}
    theta, _, costs = descend(*rows_of(task), slips, **method)
    return theta, costs


def on_function(slips):
    (x, y), alpha, steps = FUNCTION[1].values()
    alpha *= (-1 if "wrong-sign" in slips else 1) * (2 if "alpha" in slips else 1)
    costs = [x * x + x * y + 2 * y * y]
    for _ in range(steps - ("iterations" in slips)):
        new_x = x - alpha * (2 * x + y)
        x, y = new_x, y - alpha * ((new_x if "sequential-update" in slips else x) + 4 * y)
        costs.append(x * x + x * y + 2 * y * y)
    return np.array([x, y]), np.array(costs)


def written(theta, costs, random, function=False):
    digits = random.integers(4, 11)
    numbers = [f"{value:.{digits}g}" for value in theta]
    names = "xy" if function else [f"theta{j}" for j in range(len(theta))]
    stride = 10 if len(costs) < 200 else 100
    text = random.choice(PLAIN).format(
        spaced=" ".join(numbers),
        listed=", ".join(numbers),
        column="\n".join(numbers),
        semicolons="; ".join(numbers).replace(".", ","),
        named=", ".join(map("{} = {}".format, names, numbers, strict=True)),
        zeros=", ".join("0" * len(theta)),
        n=len(theta),
        j=f"{costs[-1]:.{digits}g}",
        log="\n".join(f"Iteration {k}: cost {costs[k]:.4f}" for k in range(0, len(costs), stride)),
    )
    if random.random() < 0.6:
        return text
    escaped = html.escape(text)
    fancy = escaped.replace("\n", "<br>").replace(" -", " &minus;").replace(", ", ",&nbsp;")
    for j in range(len(theta)):
        fancy = fancy.replace(f"theta{j}", f"&theta;<sub>{j}</sub>")
    return random.choice(MARKED_UP).format(text=fancy, escaped=escaped)


def classroom(task, size, seed=0):
    """Half are right, 30% make one slip and 4% two, 12% give other numbers, and 4% no answer."""
    random, results, students = np.random.default_rng(seed), {}, []
    function = task == "function"
    known = ["wrong-sign", *SLIPS[:3]] if function else SLIPS
    if task == "adam":  # which takes the same steps for any multiple of the gradient
        known = [slip for slip in known if not slip.endswith("-gradient")]
    truths = ["right", "slip", "pair", "other", "junk", "blank"]
    for truth in random.choice(truths, size, p=[0.5, 0.3, 0.04, 0.12, 0.03, 0.01]).tolist():
        if truth in ("junk", "blank"):
            texts = JUNK if truth == "junk" else BLANKS
            students.append(Student(texts[random.integers(len(texts))], truth))
            continue
        slips = tuple(random.permutation(known).tolist()[: {"slip": 1, "pair": 2}.get(truth, 0)])
        if slips not in results:
            results[slips] = on_function(slips) if function else on_rows(task, slips)
        theta, costs = results[slips]
        if truth == "other":
            theta = theta * np.exp(random.normal(0, 0.3, len(theta)))
            costs = costs * random.uniform(1.1, 1.5)
        students.append(Student(written(theta, costs, random, function), truth, slips))
    return students

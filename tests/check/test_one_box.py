"""One box may hold θ, costs, code, prose or HTML."""

import pytest

import gdcore
from gdcore.check.pasted.html import without_html
from tests.check import classroom

RUNS = {task: classroom.run_for(task) for task in ("raw", "function")}
RESULTS = {
    "raw": [classroom.on_rows("raw", slips) for slips in ((), ["sequential-update"])],
    "function": [classroom.on_function(slips) for slips in ((), ["sequential-update"])],
}


def mark(task, form):
    """a and b are the right θ, p and q a wrong one, and j the right costs."""
    ((a, b), j), ((p, q), _) = RESULTS[task]
    stride = len(j) // 10
    log = [f"Iteration {k}: cost {j[k]:.6f}\n" for k in range(0, len(j) - 1, stride)]
    numbers = {"a": a, "b": b, "p": p, "q": q, "first": j[0], "last": j[-1], "middle": j[9]}
    numbers = {name: f"{value:.6f}" for name, value in numbers.items()}
    text = form.format(**numbers, log="".join(log), short="".join(log[:6]))
    return RUNS[task].mark([text]).iloc[0].tolist()[:2]


@pytest.mark.parametrize("task", RUNS)
@pytest.mark.parametrize(
    "form",
    [
        "{last}", "Final cost: {last}", "Initial cost {first}, final cost {last}", "{log}",
        "{a} {b} 7", "7 {a} {b}", "({a}, {b}) took 0.0312 s", "{a}, {b} and MSE = 12.345",
        "w = 0\nfor i in range(9):\n    w -= 0.01 * g\nprint(w)  # {a} {b}",
        "<ol><li>{a}</li><li>{b}</li></ol>", "&lt;p&gt;{a}&amp;nbsp;{b}&lt;/p&gt;",
        '<!-- v1.5 --><p class=MsoNormal>{a}<o:p></o:p></p><style>p {{top: 1.5}}</style>{b}',
        '<img data-equation-content="\\theta = ({a}, {b})" width="1.5">', "{a}\\n{b}",
        "θ<sup>(30)</sup> ≈ ({a}, {b})", "It went from {first} to {last}",
    ],
)  # fmt: skip
def test_these_are_right(task, form):
    assert mark(task, form) == ["right", []]


@pytest.mark.parametrize("task", RUNS)
@pytest.mark.parametrize(
    "form",
    [
        "J = {first}", "cost {middle}", "{short}", "{a}", "[{a}, {b}], test loss = 12.345",
        "First [{p}, {q}], and then [{a}, {b}]", "[{a}, {b}], but before that\n{p} {q}",
        "theta = [{a}, {b}], and earlier theta = [{p}, {q}]",
    ],
)  # fmt: skip
def test_these_may_be_right(task, form):
    assert mark(task, form) == ["unclear", []]


def test_twice_the_cost_is_a_mistake_only_if_it_is_called_the_cost():
    (a, b), costs = RESULTS["raw"][0]
    forms = "[{}, {}], cost = {}", "{} {} {}", "[{}, {}], MSE loss: {}"
    marks = RUNS["raw"].mark([form.format(a, b, 2 * costs[-1]) for form in forms])
    assert marks["mark"].tolist() == ["wrong", "unclear", "unclear"]
    assert marks["causes"].tolist() == [["cost-factor"], [], []]


def test_one_number_may_be_theta_or_the_cost_or_junk():
    x, y = classroom.rows_of("raw")
    run = gdcore.fit({"x": x[:, 0], "y": y}, "y", [], alpha=0.1, iterations=10)
    theta = y.mean() * (1 - 0.9**10)
    texts = f"{theta:.5f}", f"J = {((y - theta) ** 2).mean() / 2:.5f}", "42", "42.1234"
    assert run.mark(texts)["mark"].tolist() == ["right", "right", "unclear", "wrong"]


def test_a_variable_may_have_the_name_of_a_cost():
    run = gdcore.minimize("f^2 + 2j^2", start=[1, 3], alpha=0.1, iterations=3)
    assert run.check(f"j = {3 * 0.6**3}, f = {0.8**3}").matches


@pytest.mark.parametrize("task", RUNS)
def test_the_right_numbers_in_another_order_may_be_right(task):
    assert mark(task, "{b}, {a}") == ["unclear", ["order"]]


@pytest.mark.parametrize("task", RUNS)
@pytest.mark.parametrize(
    "form", ["{log}{p} {q}", "{p} {q}\nExpected: {a} {b}", classroom.CODE.format(n=2) + "{p} {q}"]
)
def test_right_numbers_around_a_wrong_theta_do_not_hide_it(task, form):
    assert mark(task, form) == ["wrong", ["sequential-update"]]


@pytest.mark.parametrize(
    "text",
    ["a < b and c > d", "w <- 2.5; b<-1", "<tf.Tensor: shape=(2,), numpy=array([1.5])>", "R&D 2<3"],
)
def test_plain_text_is_not_taken_for_html(text):
    assert without_html(text) == text
    assert without_html(f"<p>{text}</p>").strip() == text


def test_a_tables_row_is_one_line():
    table = """<table border="1">\n<tr>\n<td><p>&theta;<sub>1</sub></p></td>
        <td>&minus;2&times;10<sup>3</sup></td>\n</tr><tr><th>J<td>4</table>"""
    lines = [line.split() for line in without_html(table).split("\n") if line.strip()]
    assert lines == [["θ1", "−2×10^3"], ["J", "4"]]

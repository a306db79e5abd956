"""What a hover says."""

from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

import gdcore
from tests.browser.acting import UPLOADER, upload
from tests.browser.looking import Panel, go_to, near, numbers, said, textbook
from tests.support import AWKWARD, CARS, awkward_table, cost


def test_a_hover_gives_the_step_j_and_theta_and_the_lines_prediction(visit):
    page = visit("scale=true&alpha=0.3&iterations=8")
    x, y, thetas = textbook(["wt"], True, 0.3, 8)
    fit, costs, landscape = (Panel(page, name) for name in ("fit", "cost", "landscape"))
    for step in (1, 3):
        wanted = pytest.approx([step, cost(x, y, thetas[step]), *thetas[step]], rel=1e-4)
        page.mouse.move(*costs.pixels([step], [cost(x, y, thetas[step])])[0])
        assert numbers(said(costs)) == wanted
        between = 0.6 * thetas[step] + 0.4 * thetas[step - 1]  # a curve has only its steps
        page.mouse.move(*landscape.pixels(*between[:, None])[0])
        assert numbers(said(landscape)) == wanted
        page.mouse.move(*landscape.pixels([10], [12])[0])
        expect(page.locator(".hovertext")).to_have_count(0)

    line = np.polyfit(CARS["wt"], x @ thetas[-1], 1)
    page.mouse.move(*fit.pixels([4.6], [np.polyval(line, 4.6)])[0])
    weight, predicted = numbers(said(fit))
    assert weight == pytest.approx(4.6, abs=0.05)
    assert predicted == pytest.approx(np.polyval(line, weight), rel=1e-4)
    page.mouse.move(*fit.pixels([2.2], [32.4])[0])
    expect(fit.figure.locator(".hovertext")).to_contain_text("Fiat 128")
    assert numbers(said(fit)[1:]) == pytest.approx([2.2, 32.4, np.polyval(line, 2.2)], rel=1e-4)

    go_to(page, 3)  # under the resting pointer, and then at the dot that marks the step
    at_three = (x @ thetas[3])[CARS.index.get_loc("Fiat 128")]
    expect(fit.figure.locator(".hovertext")).to_contain_text(f"ŷ = {at_three:.5g}")
    for panel, name in ((costs, "J now"), (landscape, "path now")):
        page.mouse.move(*panel.drawn(name)[0])
        assert numbers(said(panel)) == wanted


@pytest.mark.parametrize("iterations", [2, 500])
def test_each_dot_names_its_row_and_its_prediction(visit, iterations):
    page = visit(f"features=wt,hp,qsec&alpha=0.3&iterations={iterations}")
    x, y, thetas = textbook(["wt", "hp", "qsec"], True, 0.3, iterations)
    fit, row = Panel(page, "fit"), CARS.index.get_loc("Toyota Corolla")
    page.mouse.move(*fit.pixels([y[row]], [x[row] @ thetas[-1]])[0] + 2)
    name, *lines = said(fit)
    assert name == "Toyota Corolla"
    wanted = [y[row], x[row] @ thetas[-1], x[row] @ np.linalg.lstsq(x, y)[0]]
    assert numbers(lines) == pytest.approx(wanted, rel=1e-4)


def test_an_upload_plays_and_its_names_stay_text_in_a_hover(visit):
    frame = awkward_table().set_axis([f"<b>r{row}</b>%{{x}}" for row in range(40)])
    link = urlencode({"data": "upload", "target": AWKWARD[1], "features": AWKWARD[3]})
    page = visit(link, wait=UPLOADER, motion=True)
    upload(page, "own.csv", frame.to_csv().encode())
    fit, frame = Panel(page, "fit"), frame.iloc[:, [3, 1]]
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.get_by_label("Speed").select_option("4")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    row = frame.iloc[[frame[AWKWARD[1]].argmax()]]
    page.mouse.move(*fit.pixels(*row.to_numpy().T)[0])
    assert said(fit)[:3] == [row.index[0], *(f"{name}: {row[name].item()}" for name in row)]
    exact = gdcore.fit(frame, AWKWARD[1]).predict(
        {AWKWARD[3]: fit.values(fit.drawn("descent"))[:, 0]}, exact=True
    )
    near(fit.values(fit.drawn("descent"))[:, 1], exact, 0.05)

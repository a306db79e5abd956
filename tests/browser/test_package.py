import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from benchmarks.harness import ROOT, serving


def test_a_wheel_opens_the_same_themed_dashboard_from_any_folder(browser, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    with serving(
        launcher=["gdcore"], folder=tmp_path, PYTHONPATH=str(tmp_path / "installed")
    ) as server:
        page = browser.new_page(reduced_motion="reduce")
        page.goto(server.url)
        expect(page.locator(".gd-j")).to_have_text("J = 4.349", timeout=90_000)
        expect(page.locator("[data-tag]")).to_have_css("background-color", "rgb(0, 104, 176)")
        page.close()
    assert list((tmp_path / "installed").rglob("*.nbi"))  # it was this copy that ran

"""A class as docs/serving.md sets it up: two servers behind nginx, from a read-only install."""

import io
import shutil
import subprocess
import tomllib
from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from benchmarks.cluster import NGINX, cluster
from benchmarks.harness import ROOT
from tests.browser.acting import UPLOADER, address, hold, upload, wait_for_view
from tests.browser.looking import along, type_into
from tests.support import program

NAME = "class.localhost"  # Chromium takes it to loopback by itself; the server must be told of it


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    place = tmp_path_factory.mktemp("install")
    for folder in ("gdcore", ".streamlit", "docs/example-class"):
        shutil.copytree(ROOT / folder, place / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "app.py", place)
    # Permissions do not bind root, so a file also stands where each cache would go.
    for folder in [place, *(path for path in place.rglob("*") if path.is_dir())]:
        (folder / "__pycache__").touch()
    subprocess.run(["chmod", "-R", "a-w", place], check=True)
    before = set(place.rglob("*"))
    yield place
    subprocess.run(["chmod", "-R", "u+w", place], check=True)
    assert set(place.rglob("*")) == before


@pytest.fixture(scope="module")
def server(browser, install):
    """In the place of the package's one server."""
    program(*NGINX)
    flags = ["--class", "docs/example-class", f"--server.allowedHosts={NAME}"]
    blocked = str(install / "__pycache__")
    nowhere = {"HOME": str(install), "XDG_CACHE_HOME": blocked, "NUMBA_CACHE_DIR": blocked}
    with cluster(2, *flags, launcher=["gdcore"], folder=install, **nowhere) as (url, servers):
        yield type(servers[0])(url.replace("127.0.0.1", NAME), servers[0].pid)


# Without stickiness, a visit's two sockets and its upload would rarely meet on one server.
@pytest.mark.parametrize("slope", range(2, 6))
def test_each_student_uploads_and_drags_on_one_server(visit, slope):
    page = visit("data=upload&target=y&features=x&alpha=0.5", wait=UPLOADER)
    rows = "".join(f"{x},{slope * x + 1}\n" for x in range(10)) * 20_000  # over nginx's 1 MB
    upload(page, "own.csv", f"x,y\n{rows}".encode())
    expect(page.locator(".gd-equation")).to_contain_text(f"+ {slope}.000·x")
    hold(page, along(page, "Learning rate", 0.5), along(page, "Learning rate", 0.99))
    expect(page.locator(".gd-verdict")).to_contain_text("Diverged")
    page.mouse.up()
    wait_for_view(page)
    assert float(address(page)["alpha"][0]) > 2
    assert urlsplit(page.url).path == "/gd/"


def test_homework_from_the_class_folder_outlasts_a_change_and_a_reload(visit):
    page = visit("lesson=find-the-limit")
    type_into(page, "alpha", "0.001")
    wait_for_view(page)
    page.reload()
    expect(page.locator(".st-key-lesson")).to_contain_text("Homework. Find the largest α")
    expect(page.locator(".gd-equation")).to_contain_text("temperature")
    wait_for_view(page)
    said = page.get_by_test_id("stMain").aria_snapshot()
    assert not any(word in said for word in ("limit", "least squares", "Slow", "Reveal"))


def test_a_typed_lesson_goes_from_the_projector_to_a_phone_as_text(visit, server):
    question = "Is <b>J</b> **low** at $1? ![a](b.png)"
    page = visit("data=kiosk&target=sales&features=temperature&alpha=0.1&iterations=50")
    type_into(page, "alpha", "0.25")
    wait_for_view(page)
    page.get_by_role("button", name="Share").click()
    page.get_by_text("Make it a lesson").click()
    for label, text in (("Answer", "Yes: {cost}"), ("Question", question)):
        page.get_by_role("textbox", name=label).fill(text)
    page.get_by_role("button", name="Put it in the link").click()
    codes = page.get_by_role("dialog").locator("pre")
    expect(codes).to_have_count(2)
    wait_for_view(page)
    link, entry = (text.strip() for text in codes.all_inner_texts())
    assert tomllib.loads(entry)["lessons"]["untitled"]["question"] == question

    picture = page.get_by_alt_text("A QR code")
    assert picture.bounding_box()["height"] > 480
    assert zxingcpp.read_barcode(Image.open(io.BytesIO(picture.screenshot()))).text == link
    assert link.startswith(f"{server.url}/?") and "alpha=0.25" in link

    page.keyboard.press("Escape")
    expect(codes).to_have_count(0)
    page.get_by_role("button", name="Share").click()
    expect(codes.first).to_have_text(link)

    student = visit(urlsplit(link).query)
    expect(student.locator(".st-key-lesson")).to_contain_text(question)
    student.get_by_role("button", name="Reveal").click()
    expect(student.locator(".st-key-lesson")).to_contain_text("Answer. Yes: {cost}")

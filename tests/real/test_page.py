"""The page, in headless Chromium. Screenshots are left in build/screenshots."""

import os
import shutil
import threading

import pytest

from tests.benchmarks.incidents import INCIDENTS
from tests.inquire.test_inquire import script
from tests.support import FIXTURES, PROJECT

pytestmark = [pytest.mark.real, pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")]
MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture
def page():
    sync_api = pytest.importorskip("playwright.sync_api")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, errors = browser.new_page(viewport={"width": 1280, "height": 720}), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        browser.close()
    assert errors == []


def enter(page, server):
    page.goto(server.url)
    page.get_by_label("Paste the token").fill(server.token)
    page.keyboard.press("Enter")
    page.locator("#sessions p").first.wait_for()


def upload(page, files):
    page.set_input_files(
        "#picker", [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files.items()]
    )
    page.get_by_label(f"Remove {list(files)[-1]}").wait_for()


def screenshot(page, name):
    page.screenshot(path=PROJECT / "build" / "screenshots" / f"{name}.png", full_page=True)


def headline(page):
    return page.locator("#result > h2").first.inner_text()


def test_from_an_upload_to_a_verdict_by_keyboard(page, serve):
    enter(page, serve())
    memo = "The quarter went well. EU orders came to 420 euros, up from last year."
    upload(page, {"orders.csv": (FIXTURES / "demo/orders.csv").read_text(), "memo.txt": memo})
    page.focus("#picker")
    while page.evaluate("document.activeElement.id") != "text":
        page.keyboard.press("Tab")
    page.keyboard.type("sum(r.amount for r in orders if r.region == 'EU') == 420\n")
    page.keyboard.type("quote(memo, 'EU orders came to 420 euros')\nmax(r.amount for r in orders) < 200")
    page.keyboard.press("Control+Enter")
    assert headline(page).startswith("✗ reject: 1 contradicted, 2 supported")
    assert page.inner_text("mark") == "EU orders came to 420 euros"
    screenshot(page, "check")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(16, 19, 23)"
    screenshot(page, "narrow")


def test_markup_stays_text(page, serve, model):
    idea = {"statement": MARKUP, "checks": [f"quote(memo, '{MARKUP}')"], "builds_on": ""}
    enter(page, serve(*model.says(script(INCIDENTS[0], ideas=[idea]))))
    upload(page, {"memo.txt": MARKUP, f"{MARKUP}.csv": f"{MARKUP},b\n{MARKUP},1\n"})
    for mode, text in (("Check", f"quote(memo, '{MARKUP}')\n{MARKUP}"), ("Find out why", MARKUP)):
        page.get_by_label(mode, exact=True).check()
        page.fill("#text", text)
        page.click("#run")
        page.wait_for_selector("#run:enabled")
        assert MARKUP in page.inner_text("#result")
        assert (page.locator("img").count(), page.title()) == (0, "reason")


def test_an_inquiry_shows_progress_and_its_rivals_and_is_kept(page, serve, model):
    incident, free = INCIDENTS[0], threading.Event()
    enter(page, serve(*model.says(lambda request: free.wait() and script(incident)(request))))
    upload(page, incident.files)
    page.get_by_label("Find out why").check()
    page.fill("#text", incident.question)
    page.click("#run")
    page.get_by_text("still running").wait_for()
    free.set()
    page.get_by_text("one explanation survived").wait_for()
    page.wait_for_selector("[data-session]")
    screenshot(page, "inquiry")
    page.reload()
    page.click("[data-session]")
    assert headline(page).startswith("✓ one explanation survived")
    assert page.locator(".graph path.contradicted").count() == 2


def test_the_link_of_open_works_once(page, shell, serve, model):
    os.mkfifo(shell.folder / "link")
    shell.env["BROWSER"] = "sh -c 'echo $0 > link' %s"
    server = serve("--open", "--fact", "n=1", *model.says(["n"]))
    page.goto(link := (shell.folder / "link").read_text().strip())
    page.get_by_label("Ask", exact=True).check()
    page.fill("#text", "What is n?")
    page.click("#run")
    assert (headline(page), page.is_hidden("#drop"), server.token in link) == ("✓ 1", True, False)
    assert server.client.post("/ticket", content=link.partition("#")[2]).status_code == 401

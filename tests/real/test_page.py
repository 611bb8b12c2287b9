"""The page, in headless Chromium. Screenshots are left in build/screenshots."""

import os
import shutil
import threading
from http import HTTPStatus

import pytest

from tests.benchmarks.incidents import INCIDENTS
from tests.inquire.test_inquire import script
from tests.server.test_audit import CHECKED_REPORT, EU, ORDERS, PROSE
from tests.support import PROJECT

pytestmark = [pytest.mark.real, pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")]
MARKUP = "<img src=x onerror=document.title=1>"
POLICY = "Returns\n\nGoods may be returned within 30 days of delivery.\nRefunds take a week.\n"
DROP = """([selector, name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector(selector).dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def page():
    sync_api = pytest.importorskip("playwright.sync_api")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, errors = browser.new_context(viewport={"width": 1280, "height": 720}).new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        browser.close()
    assert errors == []


@pytest.fixture
def slow():
    """Makes a model's reply wait until `slow.free` is set, as a real one keeps the user waiting."""

    def slowly(reply):
        return lambda request: (slowly.asked.set(), slowly.free.wait(60), reply(request))[2]

    slowly.asked, slowly.free = threading.Event(), threading.Event()
    yield slowly
    slowly.free.set()


def sign_in(page, token):
    page.get_by_label("Paste the token").fill(token)
    page.keyboard.press("Enter")


def enter(page, server):
    page.goto(server.url)
    sign_in(page, server.token)
    page.wait_for_selector("#hint:not(:empty)")


def upload(page, files):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.set_input_files("#picker", chosen)
    page.wait_for_function("() => !document.getElementById('picker').value")


def run(page, mode, text):
    page.locator("#modes").get_by_text(mode).click()
    page.fill("#text", text)
    page.click("#run")


def shows(page, text, where="#result"):
    page.locator(where).get_by_text(text).first.wait_for()


def marks(page):
    return [each.get_attribute("title") for each in page.locator("label.sentence").all()]


def screenshots(page, name):
    for scheme, width in (("dark", 390), ("light", 390), ("dark", 1280), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 720})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.screenshot(path=PROJECT / "build" / "screenshots" / f"{name}-{scheme}-{width}.png", full_page=True)


def test_a_dropped_report_is_marked_and_its_rows_and_passages_can_be_paged(page, serve):
    enter(page, serve())
    screenshots(page, "empty")
    upload(page, {"orders.csv": ORDERS, "policy.txt": POLICY})
    said = "Goods may be returned within 30 days"
    quoted = f'\n{said}. <!-- check: quote(policy, "{said}") -->\n'
    page.evaluate(DROP, ["header", "q1.md", CHECKED_REPORT + quoted])
    shows(page, "The evidence contradicts 2 sentences")
    assert (page.locator(".file").count(), page.inner_text(".document strong")) == (2, "24 orders")
    page.locator("label.sentence", has_text="EU amount").click()
    shows(page, "rows 1–10 of 12")
    assert "The evidence gives 1,560." in page.inner_text(".card:visible")
    screenshots(page, "audit")
    page.get_by_role("button", name="Next").click()
    shows(page, "rows 11–12 of 12")
    page.locator("label.sentence", has_text="Goods").click()
    shows(page, "within 30 days of delivery", ".marked")


def test_a_check_is_added_in_place_by_keyboard_and_all_is_saved(page, serve, shell):
    enter(page, serve())
    upload(page, {"orders.csv": ORDERS})
    run(page, "Audit", PROSE)
    shows(page, "2 sentences could not be decided")
    page.focus('[data-sentence="2"]')
    page.keyboard.press("Space")
    page.keyboard.press("Tab")
    page.keyboard.type("sum(r.am")
    for rest in (" for r in ord", " if r.reg", " == 'EU') == 1500"):
        page.keyboard.press("Tab")
        page.keyboard.type(rest)
    page.keyboard.press("Control+Enter")
    shows(page, "The evidence gives 1560.")
    for kind in ("A web page", "The report with its checks", "An artifact"):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind).click()
        download.value.save_as(shell.folder / download.value.suggested_filename)
    shell.write("orders.csv", ORDERS)
    assert f"1,500. <!-- check: {EU} == 1500 -->" in (shell.folder / "report.md").read_text()
    verified = shell.json("verify", "audit.json")[1]
    assert (verified["valid"], verified["verdict"]) == (True, "reject")
    page.goto((shell.folder / "audit.html").as_uri())
    page.locator("label.contradicted").click()
    assert "The evidence gives 1560." in page.inner_text(".card:visible")


def test_a_model_writes_the_checks_and_neither_a_reload_nor_a_refused_file_loses_anything(page, serve, model):
    enter(page, serve(*model.says(["len(orders) == 24", f"{EU} == 1500", ""])))
    upload(page, {"orders.csv": ORDERS})
    run(page, "Audit", PROSE)
    shows(page, "contradicts 1 sentence")
    page.reload()
    shows(page, "contradicts 1 sentence")
    upload(page, {"broken.json": "{", "huge.csv": "x" * 24 * 2**20})
    assert all(name in page.inner_text("#failure") for name in ("broken.json", "huge.csv is over"))
    assert (marks(page), page.is_hidden("#outdated")) == (["supported", "contradicted", "not checked"], True)
    assert (page.locator(".file").count(), page.input_value("#text").count("<!-- check:")) == (1, 2)
    upload(page, {"orders.csv": ORDERS + "25,EU,1\n"})
    shows(page, "The evidence has changed", "#outdated")
    assert page.is_hidden("#saving")


def test_advice_can_be_followed_and_try_erases_nothing(page, serve):
    enter(page, serve())
    upload(page, {"2026 sales (1).csv": "item;kg\na;1,250\nb;2,500\n", "stock.csv": "n\n1\n", "stock.json": "[1]"})
    assert page.locator(".file > summary code").all_inner_texts() == ["file_2026_sales_1", "stock", "stock_json"]
    run(page, "Check", "sum(sales.kg) == 3.75")
    shows(page, "under “How to read it” name it sales")
    page.locator(".options").first.evaluate("details => details.open = true")
    page.locator("[name=name]").first.fill("sales")
    page.keyboard.press("Tab")
    shows(page, "Outdated", "#outdated")
    page.locator("[name=decimal]").first.select_option(",")
    page.wait_for_function("() => !document.querySelector('.file').innerText.includes('set decimal')")
    page.locator("[data-example]").nth(1).click()
    shows(page, "All checks hold")
    assert page.input_value("#text").startswith("sum(sales.kg) == 3.75\n")


def test_markup_stays_text(page, serve, model):
    idea = {"statement": MARKUP, "checks": [f"quote(memo, '{MARKUP}')"], "builds_on": ""}
    inquiring = script(INCIDENTS[0], ideas=[idea])
    enter(page, serve(*model.says([""], inquiring)))
    upload(page, {"memo.txt": MARKUP, f"{MARKUP}.csv": f"{MARKUP},b\n{MARKUP},1\n"})
    texts = {"Audit": f"`{MARKUP}` {MARKUP}", "Check": f"quote(memo, '{MARKUP}')\n{MARKUP}", "Find out why": MARKUP}
    for mode, text in texts.items():
        run(page, mode, text)
        page.wait_for_selector("#run:enabled")
        assert MARKUP in page.inner_text("#result")
        assert (page.locator("img").count(), page.title()) == (0, "reason")


def test_an_inquiry_is_cancelled_continued_kept_and_then_outdated(page, serve, model, slow):
    incident = INCIDENTS[0]
    enter(page, serve(*model.says(slow(script(incident)))))
    upload(page, incident.files)
    run(page, "Find out why", incident.question)
    shows(page, "Still running")
    page.reload()
    page.click("#cancel")
    shows(page, "Stopping, once the model has replied", "#progress")
    slow.free.set()
    shows(page, "Cancelled, so this is no finding")
    page.click("#continue")
    shows(page, "✓ One explanation survived")
    shows(page, "settled at the time", "#sessions")
    assert page.locator(".graph path.contradicted").count() == 2
    screenshots(page, "inquiry")
    upload(page, {"events.csv": incident.files["events.csv"].replace("v2", "v1")})
    shows(page, "Outdated: the evidence has changed since")


def test_a_question_can_be_cancelled_and_an_answer_on_replaced_files_says_so(page, serve, model, slow):
    enter(page, serve(*model.says(slow(lambda _: ["len(orders)"]))))
    upload(page, {"orders.csv": ORDERS})
    run(page, "Ask", "How many orders are there?")
    assert slow.asked.wait(30)
    page.click("#cancel")
    shows(page, "Cancelled.", "#progress")
    page.click("#run")
    upload(page, {"orders.csv": ORDERS + "25,EU,1\n"})
    slow.free.set()
    shows(page, "✓ 24")
    assert "The evidence has changed" in page.inner_text("#outdated")
    # The cancelled question got no second reading.
    assert len(model.requests) == 3


def test_a_refused_key_is_shown_on_a_phones_screen_and_loses_nothing(page, serve, model):
    page.set_viewport_size({"width": 360, "height": 500})
    enter(page, serve(*model.says(HTTPStatus.UNAUTHORIZED)))
    upload(page, {"orders.csv": ORDERS})
    run(page, "Audit", PROSE)
    shows(page, "401", "#notice")
    assert (0 < page.locator("#notice").bounding_box()["y"] < 500, page.input_value("#text")) == (True, PROSE)


def test_a_wrong_token_and_a_stopped_server_are_told_apart(page, serve):
    page.goto((server := serve()).url)
    sign_in(page, "wrong")
    shows(page, "not the server's token", "#notice")
    server.process.terminate()
    server.process.wait()
    sign_in(page, server.token)
    shows(page, "The server does not answer", "#notice")
    assert "token" not in page.inner_text("#failure")


def test_the_owners_checks_and_files_are_shown_and_followed(page, shell, serve):
    enter(page, serve("-e", shell.write("orders.csv", ORDERS), "--check", "len(orders) == 24"))
    shows(page, "All checks hold", "#required")
    page.evaluate(DROP, ["#evidence", "more.csv", "a\n1\n"])
    shows(page, "more.csv was not added", "#notice")
    run(page, "Check", "len(orders) > 1")
    shows(page, "All checks hold")
    shell.write("orders.csv", ORDERS + "25,EU,1\n")
    shows(page, "25 rows", "#facts")
    shows(page, "A check is false", "#required")
    assert page.is_visible("#outdated")


def test_the_link_of_open_works_once(page, shell, serve, model):
    os.mkfifo(shell.folder / "link")
    shell.env["BROWSER"] = "sh -c 'echo $0 > link' %s"
    server = serve("--open", "--fact", "n=1", *model.says(["n"]))
    page.goto(link := (shell.folder / "link").read_text().strip())
    page.wait_for_selector("#hint:not(:empty)")
    run(page, "Ask", "What is n?")
    shows(page, "✓ 1")
    assert (page.is_hidden("#drop"), server.token in link) == (True, False)
    assert server.client.post("/ticket", content=link.partition("#")[2]).status_code == 401


def test_drafts_names_and_another_tabs_work_are_kept(page, serve):
    enter(page, server := serve())
    upload(page, {"orders.json": '[{"n": 1}]'})
    upload(page, {"orders.csv": ORDERS})
    assert "1 row" in page.locator(".file", has=page.get_by_text("Remove orders.json")).inner_text()
    assert sorted(page.locator(".file > summary code").all_inner_texts()) == ["orders", "orders_csv"]
    run(page, "Audit", "Europe had 12 orders. The US amount was 1,440.")
    page.locator("label.sentence").last.click()
    page.fill(".card:visible textarea", "sum(")
    page.reload()
    page.locator("label.sentence").last.click()
    assert page.input_value(".card:visible textarea") == "sum("

    enter(other := page.context.new_page(), server)
    other.locator("label.sentence").first.click()
    other.fill(".card:visible textarea", "count(r for r in orders_csv if r.region == 'EU')")
    other.get_by_role("button", name="Check it").click()
    shows(other, "Words and units")
    page.wait_for_function("() => document.getElementById('text').value.includes('orders_csv')")

    page.click("#wording summary")
    page.fill("[name=aliases]", "Europe = EU")
    page.keyboard.press("Tab")
    shows(page, "Outdated", "#outdated")
    page.click("#run")
    shows(page, "1 supported")
    screenshots(page, "wording")

import shutil

import pytest

from reason.library.independence import site_of
from tests.readers.test_documents import pdf, says
from tests.scripted import claiming
from tests.support import FIXTURES

QUESTION = "How tall is the mast?"
SAID = "The mast is 330 metres tall."
REPORTS = [
    f"Surveyors came in spring with lasers and measured everything twice. {SAID} Their report went to the council.",
    "Visitors queue for hours on summer weekends, and the lift is often full. The mast rises 330 metres over town.",
    "Painting takes a crew of climbers most of a year. At 330 metres, the mast needs a great deal of red paint.",
]


def script(name="library", stance="agrees", words=SAID):
    def reply(request):
        asked = request["messages"][-1]["content"]
        if "Statement:" not in asked:
            return [f"quote({name}, {words!r})"]
        number = next((int(line[0]) for line in asked.splitlines() if "mast" in line and line[0].isdigit()), 1)
        return {"sentence": number, "stance": stance}

    return reply


def shelve(shell, *texts):
    for number, text in enumerate(texts):
        shell.write(f"docs/{number}.txt", text)
    assert shell.run("library", "add", "docs", "--keywords").returncode == 0


def ask(shell, model, reply, *arguments):
    return shell.json("ask", QUESTION, *model.says(reply), "--fail-on", "unknown", *arguments)


def test_an_answer_cites_its_file_and_page(shell, model):
    shell.write("docs/mast.pdf", pdf(says("(Welcome.) Tj"), says(f"({SAID}) Tj")))
    shelve(shell)
    done = shell.run(QUESTION, "--library", *model.says(script()))
    assert f"docs/mast.pdf p. 2  {SAID}" in done.stdout
    assert SAID in model.prompt()


@pytest.mark.parametrize(
    "check",
    [
        "quote(library, 'The mast is 900 metres tall')",
        "not quote(library, 'The mast is 900 metres tall')",
        "len(library) == 1",
        "count(r for r in library if '900' in r.text) == 0",
        "not any('900' in r.text for r in library)",
        "all('mast' in r.text for r in library)",
    ],
)
@pytest.mark.slow
def test_an_invented_quote_is_not_shown_and_absence_is_not_known(shell, model, check):
    shelve(shell, REPORTS[0])
    done = shell.run(QUESTION, "--library", "--fail-on", "unknown", "-o", "r.md", *model.says([check]))
    assert done.returncode == 4
    assert "900" not in done.stdout + (shell.folder / "r.md").read_text()


def test_a_changed_file_is_not_cited(shell, model):
    shelve(shell, REPORTS[0])
    shell.write("docs/0.txt", "The mast fell.")
    done = shell.run(QUESTION, "--library", "--fail-on", "unknown", *model.says(script()))
    assert (done.returncode, "has changed" in done.stderr) == (4, True)


def test_independent_sources(shell, model, snapshot):
    shelve(shell, *REPORTS)
    done = shell.run(
        QUESTION, "--library", "--sources", "3", "--fail-on", "unknown", "-o", "r.md", *model.says(script())
    )
    assert done.returncode == 0
    assert (done.stdout, (shell.folder / "r.md").read_text()) == snapshot


def test_copies_and_near_copies_count_once(shell, model):
    shelve(
        shell, REPORTS[0], REPORTS[0], "Reprinted. " + REPORTS[0].replace("spring", "May").replace("council", "mayor")
    )
    code, result = ask(shell, model, script(), "--library", "--sources", "2")
    assert (code, result["corroboration"][0]["independent"], result["finalization"].get("text")) == (4, 1, None)


@pytest.mark.parametrize(
    ("rival", "stance"),
    [
        ("The mast is 300 metres tall.", "unrelated"),
        ("The mast is not 330 metres tall.", "agrees"),
        ("The mast isn’t 330 metres tall.", "agrees"),
        (f"{SAID} Correction: the mast is 300 metres tall.", "agrees"),
        ("From its foot the mast measures 312 metres.", "agrees"),
        ("The mast was pulled down long ago.", "disagrees"),
    ],
)
@pytest.mark.slow
def test_sources_that_disagree_are_shown_and_decide_nothing(shell, model, rival, stance):
    shelve(shell, REPORTS[0], f"Our archive holds drawings that nobody had looked at for decades. {rival}")
    done = shell.run(
        QUESTION, "--library", "--sources", "1", "--fail-on", "unknown", *model.says(script(stance=stance))
    )
    assert (done.returncode, SAID in done.stdout, rival[-20:] in done.stdout, "sources disagree" in done.stdout) == (
        4,
        True,
        True,
        True,
    )


@pytest.mark.parametrize("other", ["and it is tall", "which rises 330 feet", "which never quite reached 330 metres"])
def test_a_models_word_cannot_stand_in_for_a_figure(shell, model, other):
    shelve(shell, REPORTS[0], f"Children love to draw the mast in school, {other}.")
    assert ask(shell, model, script(), "--library", "--sources", "2")[0] == 4


def test_other_evidence_is_one_source(shell, model):
    shelve(shell, *REPORTS)
    assert ask(shell, model, ["height"], "--library", "--fact", "height=330", "--sources", "2")[0] == 4


def test_a_stored_answer_tells_what_has_changed(shell, model):
    shelve(shell, *REPORTS)
    shell.write("answer.json", shell.run(QUESTION, "--library", "--format", "json", *model.says(script())).stdout)

    def statuses():
        code, result = shell.json("verify", "answer.json")
        return code, [each["status"] for each in sorted(result["sources"], key=lambda each: each["source"])]

    assert statuses() == (0, ["unchanged"] * 3)
    (shell.folder / "docs/2.txt").unlink()
    assert statuses() == (0, ["unchanged", "unchanged", "missing"])
    shell.write("docs/0.txt", REPORTS[0] + " Correction: it is not.")
    assert statuses() == (1, ["changed", "unchanged", "missing"])


def test_a_forged_passage_does_not_verify(shell, model):
    shelve(shell, REPORTS[0])
    ask(shell, model, script(), "--library", "-o", "a.json")
    shell.write("a.json", (shell.folder / "a.json").read_text().replace("330 metres", "900 metres"))
    assert shell.json("verify", "a.json")[1]["diagnostics"][0]["code"] == "source_changed"


def test_the_stored_answer_opens(shell):
    shutil.copy(FIXTURES / "formats/library-v1/answer.json", shell.folder)
    shell.run("library", "add", shell.write("manual.md", "# Pump\n\nThe warranty lasts 24 months.\n"), "--keywords")
    assert shell.json("verify", "answer.json", "--fail-on", "unknown", "--trust-artifact")[0] == 0


def test_think_and_inquire_cite_the_library(shell, model):
    shelve(shell, REPORTS[0])
    check = f"quote(library, {SAID!r})"
    flags = model.says(claiming(check, SAID))
    thinking = ("think", QUESTION, "-p", "proofguard", "--library", "--fail-on", "unknown", *flags)
    done = shell.run(*thinking)
    assert (done.returncode, "docs/0.txt:1" in done.stdout) == (0, True)
    assert shell.run(*thinking, "--sources", "2").returncode == 4
    flags = model.says({"conjectures": [{"statement": "It is tall.", "checks": [check], "builds_on": ""}]})
    assert "docs/0.txt:1" in shell.run("inquire", QUESTION, "--library", "--shallow", "--id", "why", *flags).stdout
    assert shell.run("session", "inspect", "why", "--verify").returncode == 0


def test_three_sites_meet_three_sources_and_can_be_checked_later(shell, model, sites):
    urls = [sites.publish(site, "/mast", f"<p>{text}</p>") for site, text in enumerate(REPORTS)]
    flags = sites.flags(shell)
    code, result = ask(shell, model, script("web"), *flags, "--sources", "3", "-o", "a.json")
    assert (code, result["final_outcome"]["artifact"]["claims"][0]["witnesses"][0]["file"]) == (0, urls[0])
    sites.pages[urls[0]], sites.requests[:] = "<p>The mast fell.</p>", []
    assert {each["status"] for each in shell.json("verify", "a.json")[1]["sources"]} == {"not_checked"}
    assert sites.requests == []
    code, result = shell.json("verify", "a.json", *flags)
    assert (code, [each["source"] for each in result["sources"] if each["status"] == "changed"]) == (1, urls[:1])


@pytest.mark.parametrize("pages", [[(0, 0), (1, 0), (2, 0)], [(0, 0), (0, 1), (0, 2)]], ids=["copies", "one site"])
def test_three_copies_or_three_pages_of_a_site_are_one_source(shell, model, sites, pages):
    for site, report in pages:
        sites.publish(site, f"/{report}", f"<h1>Site {site}</h1><p>{REPORTS[report]}</p>")
    code, result = ask(shell, model, script("web"), *sites.flags(shell), "--sources", "3")
    assert (code, result["corroboration"][0]["independent"]) == (4, 1)


def test_sites_are_registered_domains():
    hosts = ["https://news.bbc.co.uk/a", "http://www.BBC.co.uk.", "https://a.github.io", "http://[::1]:80"]
    assert list(map(site_of, hosts)) == ["bbc.co.uk", "bbc.co.uk", "github.io", "::1"]


def test_admission_by_site_and_age(shell, model, sites):
    old = 200, {"last-modified": "Mon, 01 Jan 2001 00:00:00 GMT"}, REPORTS[0].encode()
    sites.publish(0, "/old", old)
    sites.publish(1, "/unnamed", REPORTS[0])
    policy = {
        "authority_ranks": {"news": 1},
        "sources": {"127.0.0.1": {"authority_class": "news", "max_age_seconds": 9}},
    }
    done = shell.run(
        QUESTION, *sites.flags(shell, admission=policy), "--fail-on", "unknown", *model.says(script("web"))
    )
    assert (done.returncode, "was not admitted: stale" in done.stderr) == (4, True)
    assert "/unnamed" not in [path for path, _, _ in sites.requests]


def test_a_host_that_is_not_allowed_is_never_contacted(shell, model, sites):
    inside = sites.publish(1, "/inside", REPORTS[0])
    sites.publish(0, "/hop", (302, {"location": inside}, b""))
    assert ask(shell, model, script("web"), *sites.flags(shell, allow_hosts=["127.0.0.1"]))[0] == 4
    assert "/inside" not in [path for path, _, _ in sites.requests]


@pytest.mark.parametrize(
    ("service", "header", "value"), [("tavily", "authorization", "Bearer k-1"), ("serper", "x-api-key", "k-1")]
)
def test_a_key_goes_only_to_the_search_service(shell, model, sites, service, header, value):
    sites.publish(1, "/mast", REPORTS[0])
    flags = sites.flags(shell, service=service)
    assert ask(shell, model, script("web"), *flags)[1]["failure"]["failure_class"] == "credentials"
    shell.env[f"{service.upper()}_API_KEY"] = "k-1"
    assert ask(shell, model, script("web"), *flags)[0] == 0
    assert {(path, headers.get(header)) for path, headers, _ in sites.requests} == {("/search", value), ("/mast", None)}


def test_an_outage_is_no_answer(shell, model, sites):
    sites.publish(0, "/mast", (503, {}, b""))
    assert ask(shell, model, script("web"), *sites.flags(shell))[0] == 1
    sites.search_status = 429
    assert ask(shell, model, script("web"), *sites.flags(shell))[1]["failure"]["failure_class"] == "rate_limit"


def test_a_projects_search_service_needs_trust(shell, model, sites):
    shell.write(".reason/config.json", shell.read(sites.flags(shell)[-1]))
    assert ask(shell, model, script("web"), "--web")[1]["failure"]["failure_class"] == "project_trust"


def test_a_report_replaces_no_source_and_becomes_none(shell, model):
    shelve(shell, REPORTS[0])
    for kept in ("docs/0.txt", shell.json("library stats")[1]["path"]):
        assert ask(shell, model, script(), "--library", "-o", kept)[0] == 1
    assert ask(shell, model, script(), "--library", "-o", "docs/report.md")[0] == 0
    assert shell.json("library add", "docs", "--keywords")[1]["skipped"][0]["code"] == "report"

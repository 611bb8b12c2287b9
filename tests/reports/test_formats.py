import json
import re
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from reason_contracts import __version__
from tests.support import CORPORA, needs_corpora

NOT_A_PASS = {
    "junit": r'errors="1"[\s\S]*<error ',
    "sarif": r'"level": "error"',
    "markdown": r"^### [✗?] ",
    "github": r"^::error ",
    "html": r'<h1 class="(undecided|invalid|failed)"',
}
FORMATS = list(NOT_A_PASS)
HOSTILE = '`` <img src=x> [a](http://b.test) ##[error]c #\u200b#[d\n::warning::e \x1b[2J\uffff %0A "]]>&'


@pytest.fixture
def mixed(shell):
    claims = [
        "quote(memo, 'rose by 4%')",
        {"check": "len(orders) == 2", "statement": "There are 2 splendid orders."},
        {"check": "coverage.lines > 80", "statement": "Coverage is fine."},
        {"check": "sum(r.amount for r in orders) == 4", "statement": "Orders total 4."},
    ]
    shell.write("orders.csv", "id,amount\n1,2\n2,3\n")
    shell.write("memo.txt", "Hello. Sales rose by 4% in May. Bye.")
    return "check", "-e", "orders.csv", "-e", "memo.txt", "--candidate", shell.write("claims.json", claims)


@pytest.fixture
def hostile(shell):
    shell.write("::a,<i>.csv", 'note\n"' + HOSTILE.replace('"', '""') + '"\n')
    shell.write("claims.json", [{"check": "all(r.note == 'x' for r in t)", "statement": HOSTILE}, HOSTILE])
    return "check", "-e", "t=::a,<i>.csv", "--candidate", "claims.json"


@pytest.mark.parametrize("format", FORMATS)
def test_a_mixed_result(shell, mixed, format, snapshot):
    done = shell.run(*mixed, "--format", format)
    assert done.returncode == 3
    assert re.search(r"not verified: .{1,9}splendid|not verified.>splendid", done.stdout) or format in (
        "sarif",
        "github",
    )
    assert re.sub(r"(?s)<style>.*</style>|sha256-[^']+", "…", done.stdout).replace(__version__, "V") == snapshot


@pytest.mark.parametrize("format", FORMATS)
def test_a_failure_is_a_report_and_no_pass(shell, format):
    done = shell.run("check", "x == 1", "-e", "absent.csv", "--format", format)
    assert done.returncode == 1
    assert re.search(NOT_A_PASS[format], done.stdout)
    assert "absent.csv" in done.stdout and "absent.csv" in done.stderr


def test_nothing_checked_and_an_invalid_artifact_are_errors(shell):
    def junit(*arguments):
        done = shell.run(*arguments, "--format", "junit")
        return done.returncode, [error.get("type") for error in ElementTree.fromstring(done.stdout).iter("error")]

    assert junit("run", "--candidate", shell.write("none.json", []), "-o", "empty.json") == (0, ["undecided"])
    assert junit("verify", "empty.json") == (0, ["undecided"])
    assert junit("check", "len(t) == 1", "-e", shell.write("t.csv", "a\n1\n"), "-o", "a.json") == (0, [])
    assert junit("verify", "a.json") == (0, [])
    shell.write("t.csv", "a\n2\n")
    assert junit("verify", "a.json") == (1, ["invalid"])


@pytest.mark.parametrize("format", ["human", *FORMATS])
def test_text_injects_nothing(shell, hostile, format):
    done = shell.run(*hostile, "--format", format)
    text = done.stdout + done.stderr
    assert done.returncode == 3 and "img src" in text
    assert not re.search(r"[\x1b\uffff]|#\u200b?#\[", text)
    commands = re.findall(r"(?m)^\s*::.*?(?:::|$)", text)
    assert len(commands) == (2 if format == "github" else 0)
    if format == "github":
        assert commands[0] == "::error title=reason%3A contradicted,file=%3A\\%3Aa%2C<i>.csv,line=2::"
        assert "%250A" in text
    if format in ("markdown", "html"):
        page = MarkdownIt().render(text) if format == "markdown" else text
        assert not LexborHTMLParser(page).css("img, a, i")
    if format == "sarif":
        assert "[a](" not in text


@needs_corpora
def test_junit_and_sarif_fit_their_schemas(shell, hostile):
    import xmlschema

    junit = xmlschema.XMLSchema(CORPORA / "schemas/junit-10.xsd")
    sarif = json.loads((CORPORA / "schemas/sarif-schema-2.1.0.json").read_text())
    validator = jsonschema.validators.validator_for(sarif)(sarif)
    for arguments in (*hostile, "len(t) == 1"), ("verify", "absent.json"):
        junit.validate(shell.run(*arguments, "--format", "junit").stdout)
        validator.validate(json.loads(shell.run(*arguments, "--format", "sarif").stdout))


def test_github_stays_within_its_limits(shell):
    shell.write("claims.json", [f"n == {n}" for n in range(1, 901)])
    summary = shell.folder / shell.write("summary.md", "x" * 1_040_000)
    arguments = "check", "--fact", "n=0", "--candidate", "claims.json", "--format", "github"
    done = shell.run(*arguments, env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert done.stdout.count("::error ") == 10 and "891 more" in done.stdout
    assert re.fullmatch(r"(?s)x+\n\n### ✗ reject: 900 contradicted.*has them all\n", summary.read_text())
    assert summary.stat().st_size < 1024 * 1024

    done = shell.run(*arguments, env={"GITHUB_STEP_SUMMARY": str(shell.folder)})
    assert done.returncode == 3 and "summary cannot be written" in done.stderr

"""`ask` through a real, small model."""

import shutil
import subprocess

import pytest

from tests.readers.test_documents import pdf, says
from tests.support import FIXTURES, PROJECT

WITH_MODEL = PROJECT.parent / "shared" / "tools" / "with-model"
pytestmark = [pytest.mark.real, pytest.mark.skipif(not WITH_MODEL.exists(), reason="no local model is at hand")]


@pytest.fixture(scope="module")
def flags():
    serving = ["bash", WITH_MODEL, "360M", "sh", "-c", "echo $REASON_TEST_BASE_URL $REASON_TEST_MODEL; cat"]
    with subprocess.Popen(serving, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        url, name = server.stdout.readline().split()
        yield (
            "--provider",
            "openai-compatible",
            "--base-url",
            url,
            "--model",
            name,
            "--max-tokens=200",
            "--prompts=short",
        )


def answer(shell, flags, question, evidence):
    code, result = shell.json("ask", question, "-e", evidence, *flags)
    assert (code, result.get("verdict")) == (0, "accept"), result
    return result["finalization"]["text"]


def test_a_table(shell, flags):
    shutil.copy(FIXTURES / "demo" / "orders.csv", shell.folder)
    assert answer(shell, flags, "How many orders are from EU?", "orders.csv").endswith("== 3")


def test_a_test_report(shell, flags):
    cases = "<testcase name='a'/>" * 3 + "<testcase name='b'><failure/></testcase>" * 2
    shell.write("tests.xml", f"<testsuite>{cases}</testsuite>")
    assert answer(shell, flags, "How many tests failed?", "tests.xml") == "tests.failed == 2"


def test_a_pdf(shell, flags):
    shell.write("manual.pdf", pdf(says("(The pump is blue. The warranty lasts 24 months.) Tj")))
    assert "24 months" in answer(shell, flags, "How long does the warranty last?", "manual.pdf")


def test_a_library(shell, flags):
    shell.write("docs/manual.pdf", pdf(says("(The pump is blue.) Tj"), says("(The warranty lasts 24 months.) Tj")))
    shell.run("library", "add", "docs", "--keywords")
    said = shell.run("How long does the warranty last?", "--library", *flags).stdout
    assert "docs/manual.pdf p. 2  The warranty lasts 24 months." in said


def test_the_web(shell, flags, sites):
    url = sites.publish(1, "/pump", "<p>The pump is blue. The warranty lasts 24 months.</p>")
    said = shell.run("How long does the warranty last?", *sites.flags(shell), *flags).stdout
    assert f"{url}:1  The warranty lasts 24 months." in said

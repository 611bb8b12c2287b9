"""Every protocol and profile through a real, small model."""

import subprocess

import pytest

from tests.real.test_model import WITH_MODEL
from tests.think.test_think import CUSTOM

pytestmark = [pytest.mark.real, pytest.mark.skipif(not WITH_MODEL.exists(), reason="no local model is at hand")]

PROTOCOLS = dict.fromkeys(("gigathink", "laserlogic", "bedrock", "proofguard", "brutalhonesty"), 3) | {"mine.yaml": 2}
PROFILES = {"quick": 6, "balanced": 12, "deep": 15, "paranoid": 18, "powercombo": 18, "decide": 9, "scientific": 9}
CASES = [(flag, *case) for flag, cases in (("-p", PROTOCOLS), ("--profile", PROFILES)) for case in cases.items()]


@pytest.fixture(scope="module")
def flags():
    serving = ["bash", WITH_MODEL, "135M", "sh", "-c", "echo $REASON_TEST_BASE_URL $REASON_TEST_MODEL; cat"]
    with subprocess.Popen(serving, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        url, name = server.stdout.readline().split()
        yield "--provider", "openai-compatible", "--base-url", url, "--model", name, "--seed=1", "--prompts=short"


@pytest.mark.parametrize(("flag", "name", "steps"), CASES)
def test_every_step_is_asked(shell, flags, flag, name, steps):
    shell.write("mine.yaml", CUSTOM)
    options = flag, name, "--max-tokens", 60, "-t", 0.3, "--record", "calls.json"
    code, result = shell.json("think", "Is ice colder than steam? Reply in one short sentence.", *options, *flags)
    replies = [call["completion"] for call in shell.read("calls.json")["calls"]]
    # The conclusion follows the steps, and may be asked for again.
    assert steps <= len(replies) <= steps + 3
    assert all(0 < reply["usage"]["output_tokens"] <= 60 for reply in replies)
    # So small a model may run on in every step, and a run with no whole reply must fail.
    assert code == (0 if any(reply["text"].strip() and not reply["truncated"] for reply in replies[:steps]) else 1), (
        result
    )
    assert result.get("passed") is None


def test_a_whole_reply_is_kept_within_a_budget(shell, flags):
    shell.write("word.yaml", "id: word\nsteps: [{id: say, prompt_template: Answer in one word.}]")
    _, result = shell.json("think", "What is the capital of France?", "-p", "word.yaml", "-t", 0, "-b", "900t", *flags)
    assert "paris" in result["runs"][0]["steps"][0]["opinion"].lower()
    assert result["usage"]["total_tokens"] <= 900

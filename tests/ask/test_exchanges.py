"""Replies that a capable model gave to the benchmark's questions, played back."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import PROJECT

EXCHANGES = json.loads(Path(__file__).with_name("exchanges.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    subprocess.run([sys.executable, "-m", "tests.benchmarks.made_questions", folder], cwd=PROJECT, check=True)
    return folder


@pytest.mark.parametrize("exchange", EXCHANGES, ids=lambda each: each["question"])
def test_the_answer(shell, model, files, exchange):
    flags = "-e", files / exchange["file"], "--fail-on", "unknown", *model.says(*exchange["replies"])
    done = shell.run("ask", exchange["question"], *flags)
    assert exchange["says"] in done.stdout
    assert (done.returncode, len(model.requests)) == (exchange["code"], len(exchange["replies"]))

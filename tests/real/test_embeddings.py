"""Hybrid search, with the real model, in the environment that `.ci/run` gives the extra."""

import json
import subprocess

import pytest

from tests.support import PROJECT

REASON = PROJECT / "build" / "embeddings" / "bin" / "reason"
pytestmark = [pytest.mark.real, pytest.mark.skipif(not REASON.exists(), reason="the embeddings extra is not set up")]


def library(shell, *arguments):
    command = [REASON, "library", *arguments, "--format", "json"]
    return json.loads(subprocess.run(command, cwd=shell.folder, env=shell.env, capture_output=True).stdout)["result"]


def test_meaning_is_found_once_every_document_is_embedded(shell):
    shell.write("docs/pets.txt", "Kittens need feeding four times a day.")
    shell.write("docs/tax.txt", "Invoices are due within thirty days.")
    shell.write("docs/empty.txt", "")
    library(shell, "add", "docs", "--keywords")
    assert library(shell, "search", "young cat diet")["hits"] == []
    assert library(shell, "add", "docs")["embedded"] == 3
    found = library(shell, "search", "young cat diet")
    assert (found["mode"], found["hits"][0]["source"]) == ("hybrid", "docs/pets.txt")
    library(shell, "remove", "docs/pets.txt", "docs/tax.txt")
    assert library(shell, "search", "young cat diet")["hits"] == []

"""The Python API."""

import doctest
import json

import pytest

import reason


def test_the_example_in_its_docstring():
    assert tuple(doctest.testmod(reason)) == (0, 3)


def test_evidence_is_loaded_once_and_only_accept_is_truthy(shell):
    path = shell.folder / shell.write("t.csv", "n\n1\n2\n")
    evidence = reason.load(files=[path], facts={"limit": 3}, data={"x": 0.1}, root=shell.folder)
    path.unlink()
    checks = ["sum(r.n for r in t) == limit", "x * 3 != 0.3", "y == 1", "x * 3 == 0.3"]
    judged = [reason.check(check, evidence=evidence) for check in checks]
    assert [each.verdict for each in judged] == ["accept", "reject", "unknown", "accept"]
    assert list(map(bool, judged)) == [True, False, False, True]


def test_a_verification_is_truthy_only_when_valid():
    artifact = reason.check("n == 3", evidence=reason.load(data={"n": 3})).artifact
    assert reason.verify(artifact)
    artifact.claims[0].state = "contradicted"
    assert not reason.verify(artifact)


@pytest.mark.parametrize(
    "claim",
    ["a == 1", " ", {}, {"proposition": {"key": "", "value": "1"}}, {"check": "a == 1", "fault": ""}, 'a == "\ud800"'],
    ids=ascii,
)
def test_whatever_it_saves_verifies(claim):
    evidence = reason.load(data={"b": 1, "a": 1}, documents={"z": "text", "y": "text"})
    saved = reason.to_json(reason.check(evidence=evidence, candidate=[claim]).artifact)
    assert reason.verify(json.loads(saved)).diagnostics == ()


def test_it_gives_the_artifact_that_the_command_saves(shell):
    shell.run("check", "n == 3", "--fact", "n=3", "-o", "a.json")
    judgement = reason.check("n == 3", evidence=reason.load(facts={"n": "3"}))
    assert reason.to_json(judgement.artifact) == (shell.folder / "a.json").read_bytes()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: reason.load({"checks": [{"check": 1}]}), r"checks\[0\].check: expected text"),
        (lambda: reason.load(data={"n": 1}, definitions={"n": "2"}), "evidence has this name"),
        (lambda: reason.load(facts={"n": [1]}), "a fact is text"),
        (lambda: reason.verify({}, "n == 1"), "need an anchor"),
    ],
)
def test_a_mistake_is_an_input_error(call, words):
    with pytest.raises(reason.InputError, match=words):
        call()

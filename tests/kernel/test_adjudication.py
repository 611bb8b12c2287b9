import json

from hypothesis import given
from hypothesis import strategies as st

from reason.kernel.conjectures import Commitments, grounded, standings
from tests.support import CORPORA, needs_corpora


def by_definition(arguments, attacks):
    """The least set that holds every argument it defends."""
    accepted = set()
    while True:
        defeated = {target for attacker, target in attacks if attacker in accepted}
        defended = {a for a in arguments if all(attacker in defeated for attacker, target in attacks if target == a)}
        if defended == accepted:
            return accepted, defeated
        accepted = defended


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=18))
def test_generated_graphs(attacks):
    assert grounded(range(10), attacks) == by_definition(range(10), attacks)


@needs_corpora
def test_public_graphs():
    graphs = list(map(json.loads, (CORPORA / "argumentation" / "grounded.jsonl").read_text().splitlines()))
    assert [grounded(graph["args"], graph["attacks"])[0] for graph in graphs] == [set(g["grounded"]) for g in graphs]


def test_a_long_chain():
    assert grounded(range(100_000), ((n, n + 1) for n in range(99_999)))[0] == set(range(0, 100_000, 2))


def test_standing_follows_commitments_and_premises():
    stakes = {
        "held": Commitments(["true"]),
        "prose": Commitments([]),
        "open": Commitments(["true", "undecided"]),
        "fell": Commitments(["true", "false"]),
        "on fell": Commitments(["true"], ["fell"]),
        "on that": Commitments(["true"], ["on fell"]),
        "on prose": Commitments(["true"], ["prose"]),
    }
    found = standings(stakes, {"true": "supported", "false": "contradicted", "undecided": "assumed"})
    assert list(found.values()) == [
        "supported",
        "untested",
        "untested",
        "refuted",
        "suspended",
        "suspended",
        "untested",
    ]

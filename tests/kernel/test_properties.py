"""What must hold of every check."""

import copy
import json
import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reason
from reason.kernel import judge
from reason.kernel.language.evaluator import Evaluation
from reason.kernel.language.operations import FUNCTIONS, METHODS
from tests.kernel import twin
from tests.kernel.test_twin import RANDOMS, SCALE, load, make_check, make_tables, outcomes

# pytest drops the filter by which the parser silences Python's remarks on odd checks.
pytestmark = pytest.mark.filterwarnings("ignore:::<check>")


@settings(max_examples=20 * SCALE)
@given(RANDOMS)
def test_the_order_of_claims_and_evidence_changes_nothing(random):
    tables = make_tables(random)
    facts = [("a", 1), ("a", random.choice([1, 2])), ("b.c", "x"), ("b.d", 2)]
    checks = [*(make_check(random, depth=2) for _ in range(15)), "a == 1", 'b.c == "x"', "len(b) == 2"]

    def judged(arrange):
        evidence = reason.load(data=dict(arrange(list(tables.items()))), facts=arrange(facts))
        arranged = arrange(checks)
        return dict(zip(arranged, outcomes(arranged, evidence), strict=True))

    assert judged(lambda items: random.sample(items, len(items))) == judged(list)


def test_taking_evidence_away_never_decides_a_check_anew(tmp_path):
    @settings(max_examples=40 * SCALE)
    @given(RANDOMS)
    def compare(random):
        tables = make_tables(random)
        checks = [make_check(random, depth=2) for _ in range(25)]
        # These ask whether a cell is empty.
        checks = [check for check in checks if "None" not in check and ".isalpha" not in check]
        before = outcomes(checks, load(tables, tmp_path))
        name, key = random.choice(list(tables)), random.choice("nmwf")
        row = random.choice(tables[name])
        row[key] = None
        if name == "listed" and random.random() < 0.5:
            del row[key]
        for check, was, now in zip(checks, before, outcomes(checks, load(tables, tmp_path)), strict=True):
            assert now == was or not isinstance(now, bool), f"{check} was {was}, without {key} in {row} of {tables}"

    compare()


ODD = {
    "t": [{"a": 1, "b": "x"}, {"a": None}, {"a": [1, {"b": True}]}],
    "d": {"a": "2026-03-31", "b": "03/04/2026 10:00Z", "c": "1.2.3", "e": "12e45678", "f": "$5", "g": [], "h": {}},
}
ATOMS = [
    *["t", "d", "t[0]", "sheet", "sheet[0]", "nope", "x", *(f"d.{key}" for key in ODD["d"])],
    *["0", "-1", "2.50", "1e999", "1e-999", "True", "None", "[]", "set()", '""', '"1,5"', r'"\ud800"', '"("', '"²"'],
    *["date(d.a)", "version(d.c)", "max([d.b[:0]])", "(1 / 3)"],
]
FORMS = [
    *(f"(_ {symbol} _)" for symbol in [*"+-*/%&|<", "//", "**", "==", "!=", ">=", "in", "and", "or"]),
    *(f"{name}({arguments})" for name in FUNCTIONS for arguments in ("_", "_, _")),
    *(f"(_).{name}({arguments})" for name in METHODS for arguments in ("", "_")),
    *["(-_)", "_[_]", "_[_:_]", "_[::_]", "[_, _]", "{_, _}", "(_ if _ else _)", "(_ is None)"],
    *["[_ for x in _]", "{_ for x in _ if _ == x}", "[_ for x, y in _]", "[_ for y in _ for x in _ if x == y]"] * 4,
    *["max(_, key=lambda x: _)", "sorted(_, key=lambda x: _, reverse=_)", "min(_, _, key=lambda true: _)"],
]


def nonsense(random, depth):
    if not depth or random.random() < 0.2:
        return random.choice(ATOMS)
    return re.sub("_", lambda _: nonsense(random, depth - 1), random.choice(FORMS))


def test_no_text_crashes_the_parser_or_the_evaluator(tmp_path):
    (tmp_path / "sheet.csv").write_text("a;b\n1,5;x\n;2026-01-01\n")
    evidence = reason.load(files=["sheet.csv"], data=ODD, root=tmp_path)

    @settings(max_examples=60 * SCALE)
    @given(RANDOMS, st.text(min_size=1))
    def survive(random, text):
        checks = [f"{nonsense(random, random.randint(1, 3))} != {nonsense(random, 1)}" for _ in range(50)]
        cut = random.randrange(len(checks[0]))
        checks += [text, checks[0][:cut] + text[0] + checks[0][cut:], checks[0][:cut] + checks[1]]
        for check in checks:
            judgement = reason.check(evidence=evidence, candidate=[check])
            assert json.loads(reason.to_json(judgement.artifact))["claims"], check

    survive()


VALUES = [0, 7, -7, 12, 10**30, 1.5, True, False, None, "7", "a1", "A1", "true", "1,234", "1.10", "", [7], "a" * 90]
CONSTANTS = ["0", "07", "7", "-7", "-0", "1.50", "01.5", "1,234", "True", "true", "None", "'a1'", '"7"', "'1.9'", "''"]


@settings(max_examples=60 * SCALE)
@given(st.sampled_from(VALUES), st.sampled_from(["d.a", "d.A", "d.if", "d.b.c", "d", "true", "d.1", "e"]))
def test_a_direct_decision_is_the_evaluators(value, name):
    data = {"d": {"a": value, "if": value, "1": value, "b": {"c": value}}, "true": value, "e": value}
    checks = [f"{name} {symbol} {constant}" for symbol in ("==", "!=", "<", "<=", ">", ">=") for constant in CONSTANTS]
    direct = reason.check(evidence=reason.load(data=data), candidate=checks)
    with mock.patch.object(judge, "decide_directly", return_value=False) as declined:
        evaluated = reason.check(evidence=reason.load(data=data), candidate=checks)
    assert declined.call_count == len(checks)
    assert reason.to_json(direct.artifact) == reason.to_json(evaluated.artifact)


def test_the_commonest_checks_are_decided_directly():
    with mock.patch.object(Evaluation, "__init__", side_effect=AssertionError("the evaluator was needed")):
        assert reason.check("d.a == 7", "d.b != 'x'", evidence=reason.load(data={"d": {"a": 7, "b": "y"}}))


def tamper(random, artifact):
    claim, receipts = random.choice(artifact["claims"]), artifact["verification_receipts"]
    receipt = random.choice(receipts)
    match random.randrange(7):
        case 0:
            claim["state"] = random.choice(["supported", "contradicted", "assumed", "known", "inferred"])
        case 1:
            claim["observed"] = "1 == 1"
        case 2:
            claim["check"] = make_check(random, depth=1)
        case 3:
            check = make_check(random, depth=1)
            for each in receipts:
                if each["claim_id"] == claim["id"]:
                    each["claim_statement"] = check
            claim["check"] = claim["statement"] = check
        case 4:
            receipts.remove(receipt)
        case 5:
            field = random.choice(["conclusion", "claim_id", "claim_statement"])
            receipt[field] = random.choice(["supported", "contradicted"]) if field == "conclusion" else claim["id"]
        case 6:
            claim["state"], claim["problems"] = "supported", []
            forged = {"id": "forged", "claim_id": claim["id"], "claim_statement": claim["check"]}
            receipts.append(receipt | forged | {"conclusion": "supported", "verifier": "someone"})


@settings(max_examples=15 * SCALE)
@given(RANDOMS)
def test_an_edited_artifact_is_caught_or_still_true(random):
    tables = make_tables(random)
    evidence = reason.load(data=tables)
    checks = [make_check(random, depth=1) for _ in range(4)]
    judgement = reason.check("count(sheet) > 0", evidence=evidence, candidate=checks)
    original = json.loads(reason.to_json(judgement.artifact))
    assert reason.verify(original).valid
    for _ in range(12):
        tamper(random, edited := copy.deepcopy(original))
        try:
            if not reason.verify(edited).valid:
                continue
        except reason.InputError:
            continue
        assert len(edited["verification_receipts"]) >= len(original["verification_receipts"])
        for claim in edited["claims"]:
            (again,) = reason.check(evidence=evidence, candidate=[claim["check"]]).claims
            assert (claim["state"], claim.get("observed")) == (again.state, again.observed)
            if claim["state"] in ("supported", "contradicted"):
                assert twin.decide(claim["check"], tables) is (claim["state"] == "supported")
        states = {claim["id"]: (claim["check"], claim["state"]) for claim in edited["claims"]}
        for receipt in edited["verification_receipts"]:
            if receipt["verifier"] == "check_evaluation":
                assert states[receipt["claim_id"]] == (receipt["claim_statement"], receipt["conclusion"])

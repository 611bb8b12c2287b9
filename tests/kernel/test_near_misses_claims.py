"""Claims that one small slip around the language would support: in statements, facts, receipts and verdicts."""

import copy
import json

import pytest

import reason
from reason.kernel.admission import admit
from reason.kernel.answer import finalize
from reason.kernel.completion import completed
from reason.kernel.conjectures import Commitments, standings
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.judge import Judgement
from reason.kernel.language.undecided import Undecided
from reason.kernel.namespace import Source
from reason_contracts.candidate import Candidate
from reason_contracts.codec import structure
from reason_contracts.config import Admission
from reason_contracts.inputs import Brief, Metadata, Proposition, Requirement, Window
from reason_contracts.resolution import Acquired
from tests.kernel.test_near_misses import assert_outcomes, assert_table, outcome

QUOTED = r"""
        true       quote(`"costs rose"`, "costs rose") :: The costs rose, an A
        unchecked  quote(`"costs rose"`, "costs rose") :: Costs rose sharply
        unchecked  quote(`"dog bit man"`, "dog bit man") :: Man bit dog
        unchecked  quote(`"costs rose"`, "costs") and quote(`"pay fell"`, "fell") :: Pay fell
        unchecked  quote(`"costs rose"`, "costs") or `false` :: Pay fell
        unchecked  quote(`"it isn't safe"`, "it isn't safe") :: It safe
        true       quote(`"not safe"`, "not safe") :: Not safe
        true       not quote(`"costs rose"`, "fell") :: It does not say "fell"
    """ + "\n".join(
    f'unchecked quote(`"{word} harm"`, "{word} harm") :: Harm'
    for word in ("no", "not", "never", "none", "nor", "neither", "nobody", "nothing", "without", "cannot", "non")
)


def test_a_sentence_under_a_quote_says_no_more_than_that():
    assert_table("\n".join(filter(str.strip, QUOTED.splitlines())))


def record(name, facts=None, result=None, **metadata):
    given = {"id": name, "source": name, "observation": name, "facts": facts or {}, "metadata": metadata}
    return given | ({"result": {"name": name, "data": result}} if result else {})


def need(key, **conditions):
    return {"proposition": {"key": key, "value": "1"}} | conditions


def scope(*values):
    return {"region": {"kind": "values", "values": list(values)} if values else {"kind": "any"}}


def window(start, end):
    return {"effective_from_unix_seconds": start, "effective_until_unix_seconds": end}


def assert_propositions(table, evidence):
    cases = [line.split(maxsplit=1) for line in table.strip().splitlines()]
    claims = [{"proposition": dict(zip(("key", "value"), text.split(" = "), strict=True))} for _, text in cases]
    assert_outcomes(cases, reason.check(evidence=evidence, candidate=claims).claims)


RANKS = {"blog": 1, "press": 2, "audit": 3}
QUALIFICATIONS = [
    ("true", {"temporal": window(5, 5)}, {"as_of_unix_seconds": 5}),
    ("unfit", {"temporal": window(6, None)}, {"as_of_unix_seconds": 5}),
    ("unfit", {"temporal": window(None, 4)}, {"as_of_unix_seconds": 5}),
    ("unfit", {}, {"as_of_unix_seconds": 0}),
    ("true", {"scope": scope()}, {"scope": scope("eu")}),
    ("true", {"scope": scope("eu")}, {"scope": scope("eu")}),
    ("unfit", {"scope": scope("eu")}, {"scope": scope("eu", "us")}),
    ("unfit", {"scope": scope("eu")}, {"scope": scope("us")}),
    ("unfit", {"scope": scope("eu")}, {"scope": scope()}),
    ("unfit", {"scope": {"team": {"kind": "any"}}}, {"scope": scope("eu")}),
    ("unfit", {}, {"scope": {}}),
    ("true", {"provenance_class": "press"}, {"minimum_authority_class": "press"}),
    ("unfit", {"provenance_class": "blog"}, {"minimum_authority_class": "press"}),
    ("unfit", {"provenance_class": "rumour"}, {"minimum_authority_class": "blog"}),
    ("unfit", {}, {"minimum_authority_class": "blog"}),
]


def test_qualification():
    brief, lines = {"authority_policy": {"ranks": RANKS}, "evidence": [], "evidence_requirements": []}, []
    for n, (right, metadata, conditions) in enumerate(QUALIFICATIONS):
        brief["evidence"] += [record(f"r{n}", {f"fact{n}": 1}, {"n": 1}, **metadata)]
        brief["evidence_requirements"] += [need(f"fact{n}", **conditions), need(f"r{n}.n", **conditions)]
        lines += [f"{right} fact{n} = 1", f"{right} r{n}.n = 1"]
    assert_table("\n".join(lines).replace("=", "=="), brief=brief)
    assert_propositions("\n".join(lines), reason.load(brief))


def test_no_way_of_reaching_unqualified_evidence_gets_by():
    data = {"Top Key": {"n": 1, "m": 1}, "rows": [{"n": 1}, {"n": 1}], "all": [{"n": 1}], "word": "ab", "few": [1]}
    keys = ["d.top_key.n", "d.rows.1.n", "d.all.n", "d.word.0", "d.few.1", "d.absent.n", "group", "a.b", "e"]
    brief = {
        "evidence": [record("d", {"group.n": 1, "a.b": 1}, data), record("e", None, {"n": 1})],
        "evidence_requirements": [need(key, as_of_unix_seconds=1) for key in keys],
    }
    table = """
        unfit      d["Top Key"].n == 1
        unfit      sum(d.TopKey.values()) == 2
        unfit      "n" in d.top_key
        true       d.top_key.m == 1 and d.rows[0].n == 1 and d.few == [1]
        unfit      all(r.n == 1 for r in d.rows)
        unfit      d.all[0].n == 1
        unfit      d.word[0] == "a"
        false      "absent" in d
        unfit      group.n == 1
        unfit      a.b == 1
        unfit      e.n == 1
    """
    assert_table(table, brief=brief)
    assert_table("unfit e.n == 1", brief=brief | {"evidence": brief["evidence"][1:]})


def test_facts_are_merged_with_data():
    data = {"Top Key": {"n": 1}, "same": 1, "rows": [1, 2], "deep": [{"n": 1}], "leaf": 5, "gap": None}
    facts = {"d.top_key.n": 2, "d.same": "1", "d.rows.1": 3, "d.rows.2": 9, "d.deep.0.n": 2, "d.leaf.x": 1, "d.gap": 1}
    facts |= {"three": 1, "case": "a", "Case": "b", "dash": "—", "padded": " a ", "spelt": 1, "p": 1, "p.q": 2}
    others = [record("b", {"three": 1, "spelt": "01", "word": "A"}), record("c", {"three": 2, "word": "a"})]
    table = """
        conflict   d["Top Key"].n > 0
        conflict   sum(d.top_key.values()) > 0
        conflict   d.rows[1] > 0
        conflict   d.deep[0].n > 0
        conflict   d.gap is None
        conflict   three > 0
        conflict   word != "b"
        true       d.same == 1 and d.rows[0] == 1 and len(d.rows) == 2 and fact("d.rows.2") == 9
        true       d.leaf == 5 and d.leaf.x == 1 and p == 1 and p.q == 2
        true       case == "a" and Case == "b"
        true       dash is None and exact(padded, "a") and spelt == "01"
    """
    assert_table(table, brief={"evidence": [record("d", facts, data), *others]})
    facts = [
        ("D.n", 2),
        ("d.a_b", 2),
        ("d.ab", 2),
        ("d.x.y", 1),
        ("g.a", 1),
        ("g.A", 1),
        *(("v", v) for v in (1, "1", "1.0")),
    ]
    table = """
        conflict   d.n == 1
        conflict   d.ab == 2
        conflict   v == 1
        true       "x" in d and len(g) == 2
    """
    assert_table(table, brief={"data": {"d": {"n": 1, "A b": 1}}}, facts=facts)


def test_merging_leaves_loaded_evidence_as_it_was():
    evidence = reason.load(data={"d": {"rows": [{"n": 1}]}}, facts={"d.rows.0.m": 2})
    assert reason.check("d.rows[0].m == 2", evidence=evidence)
    assert evidence.brief.data == {"d": {"rows": [{"n": 1}]}}


def test_propositions():
    fresh = {"temporal": window(0, 9)}
    brief = {
        "data": {"d": {"n": 10, "ok": True, "w": "Ab", "rows": [1], "gap": None, "both": 1}},
        "definitions": {"fixed": "5", "twice": "d.n * 2", "listed": "d.rows"},
        "evidence": [
            record("a", {"two": 1, "split": 1, "mixed": 1, "flag": True, "d.both": 2, "e.n": 2, "spelt": 1}, **fresh),
            record("b", {"two": 2, "split": 2, "flag": "true", "spelt": "01"}, **fresh),
            record("e", {"mixed": 2}, {"n": 1}),
        ],
        "evidence_requirements": [need(key, as_of_unix_seconds=1) for key in ("split", "mixed", "flag", "e.n")],
    }
    table = """
        true       d.n = 10.0
        false      d.n = 11
        false      d.n = 010
        false      d.n = 1_0
        true       d.ok = true
        false      d.ok = True
        false      d.ok = false
        false      d.w = ab
        mismatch   d.rows = [1]
        empty      d.gap = None
        missing    d.other = 1
        false      d.both = 1
        false      d.both = 2
        false      two = 1
        false      two = 2
        conflict   TWO = 1
        conflict   split = 1
        true       mixed = 1
        false      mixed = 2
        true       flag = true
        true       e.n = 2
        false      spelt = 01
        mismatch   listed = [1]
        constant   fixed = 5
        true       twice = 20
        false      twice = 10
    """
    assert_propositions(table, reason.load(brief))


def test_private_evidence_is_the_owners_alone(tmp_path):
    (tmp_path / "vault.json").write_text('{"pin": 1}')
    (tmp_path / "z.json").write_text("1")
    given = {"files": {"my_vault": {"path": "vault.json", "private": True}, "z": "z.json"}, "root": tmp_path}
    evidence = reason.load(**given, definitions={"secret": "my_vault.pin"})
    cases = [("unfit", check) for check in ("my_vault.pin == 1", "MyVault.pin == 1", "secret == 1")]
    assert_outcomes(cases, reason.check(evidence=evidence, candidate=[check for _, check in cases]).claims)
    assert_propositions("unfit my_vault.pin = 1\nunfit secret = 1\ntrue z = 1", evidence)
    assert completed("my_vault.pin", evidence) == ("my_vault.pin is not null", "pending", None)
    cases = [("true", "my_vault.pin == 1"), ("false", "my_vault.pin == 2"), ("missing", "my_vault.x != 2")]
    assert_outcomes(cases, reason.check(*(check for _, check in cases), evidence=evidence).claims)
    cases = [("true", ("my_vault.pin", 1)), ("false", ("my_vault.pin", 2)), ("missing", ("my_vault.x", 2))]
    assert_outcomes(cases, reason.check(evidence=reason.load(**given, hypotheses=[pair for _, pair in cases])).claims)


def test_nothing_is_fetched_in_place_of_private_or_stale_evidence():
    stale = Undecided("unqualified_evidence", "the run is stale", "run it again")
    sources = {"vault": Source({}, (), "vault", private=True), "run": Source(stale, (), "run")}
    ground = IndexedEvidence(
        Brief(hypotheses=tuple(Proposition(key, "1") for key in ("vault.n", "run.n", "m"))), sources
    )
    judgement = Judgement(ground, Candidate(("vault.n == run.n + m",)))
    assert list(map(judgement.lacking, judgement.claims)) == [["m"], [], [], ["m"]]


def test_definitions():
    table = """
        true       first.n == 1
        false      first.n == 2
        missing    first.m != 2
        constant   limit == 5
    """
    assert_table(table, brief={"data": {"rows": [{"n": 1}]}}, definitions={"first": "rows[0]", "limit": "5"})
    for name in ("Rows", "flat", "true"):
        with pytest.raises(reason.InputError):
            reason.load(data={"rows": 1}, facts={"flat.n": 1}, definitions={name: "2"})


HOLDS, FAILS, OPEN = ({"key": key, "value": value} for key, value in (("n", "1"), ("n", "2"), ("m", "1")))


def test_a_claim_needs_all_of_its_parts():
    cases = [
        ("true", {"check": "n == 1", "proposition": HOLDS}),
        ("false", {"check": "n == 1", "proposition": FAILS}),
        ("false", {"check": "n == 2", "proposition": HOLDS}),
        ("false", {"check": "m == 1", "proposition": FAILS}),
        ("missing", {"check": "n == 1", "proposition": OPEN}),
        ("missing", {"check": "m == 1", "proposition": HOLDS}),
        ("missing", {"statement": "It holds", "proposed_state": "supported"}),
        ("unchecked", {"check": "n == 1", "statement": "It is 2"}),
        ("invalid", {"check": "n == 1", "proposition": {"key": "n", "value": " "}}),
        ("invalid", {"check": "n == 1", "proposition": {"key": " ", "value": "1"}}),
        ("invalid", {"check": " ", "proposition": HOLDS}),
        ("invalid", {"check": "", "proposition": HOLDS}),
        ("invalid", {"check": "n == 1", "fault": "unreadable"}),
        ("invalid", {"proposition": HOLDS, "fault": "unreadable"}),
        ("invalid", 'text(n) != "\ud800"'),
    ]
    judgement = reason.check(evidence=reason.load(data={"n": 1}), candidate=[claim for _, claim in cases])
    assert_outcomes(cases, judgement.claims)


def test_only_what_was_decided_gets_a_receipt():
    claims = ["n == 1", "n == 2", "m == 1", *({"proposition": each} for each in (HOLDS, FAILS, OPEN))]
    receipts = reason.check(evidence=reason.load(data={"n": 1}), candidate=claims).artifact.verification_receipts
    assert [(r.claim_id, r.claim_statement or str(r.proposition), r.conclusion) for r in receipts] == [
        ("c1", "n == 1", "supported"),
        ("c2", "n == 2", "contradicted"),
        ("c4", "n = 1", "supported"),
        ("c5", "n = 2", "contradicted"),
    ]


@pytest.mark.parametrize(
    ("verdict", "brief", "candidate"),
    [
        ("unknown", {}, []),
        ("unknown", {}, ["n == 1", "m == 1"]),
        ("reject", {}, ["n == 1", "m == 1", "n == 2"]),
        ("reject", {"checks": ["n == 2"]}, [{"id": "harness_check_0", "check": "n == 1"}]),
        ("unknown", {"checks": [{"id": "c1", "check": "m == 1"}]}, ["n == 1"]),
        ("reject", {"hypotheses": [HOLDS, FAILS]}, ["n == 1"]),
        ("reject", {"hypotheses": [FAILS]}, [{"proposition": HOLDS}]),
        ("unknown", {"hypotheses": [OPEN]}, ["n == 1"]),
        ("unknown", {"hypotheses": [HOLDS]}, [{"proposition": HOLDS, "check": "n == 1", "statement": "It is 2"}]),
        ("reject", {}, [{"id": "c2", "check": "n == 2"}, "n == 1", {"id": "c2", "check": "n == 1"}]),
    ],
)
def test_verdicts(verdict, brief, candidate):
    judgement = reason.check(evidence=reason.load(brief, data={"n": 1}), candidate=candidate)
    assert (judgement.verdict, bool(judgement)) == (verdict, False)
    assert len({claim.id for claim in judgement.claims}) == len(judgement.claims)
    assert finalize(judgement.claims).status != "grounded_answer"


def test_an_open_hypothesis_is_counted_whatever_the_proposer_calls_it():
    claims = [{"proposition": OPEN, "proposed_state": "unknown"}]
    assert reason.check(evidence=reason.load({"hypotheses": [OPEN]}), candidate=claims).required_open == 1


def test_an_owners_check_cannot_be_displaced():
    with pytest.raises(reason.InputError):
        checks = [{"id": "a", "check": "n == 1"}, {"id": "a", "check": "n == 2"}]
        reason.check(evidence=reason.load({"checks": checks}, data={"n": 1}))


def test_only_what_held_is_told_as_fact():
    evidence = reason.load(data={"n": 1})
    claims = ["k == 1", {"statement": "It is 1.", "proposition": HOLDS}]
    judgement = reason.check("m == 1", "n > 0", evidence=evidence, candidate=claims)
    assert (judgement.claims[1].statement, judgement.required_open) == ("n = 1", 1)
    assert finalize(judgement.claims).text == "n = 1; uncertain(m == 1); n > 0"
    assert finalize(reason.check("n == 1", "n == 2", evidence=evidence).claims).text is None


def receipt(**fields):
    return {"id": "r", "verifier": "lab", "conclusion": "supported", "evidence_ids": ["n"]} | fields


@pytest.mark.parametrize(
    ("right", "claims", "given"),
    [
        ("true", [{"statement": "s"}], receipt(claim_statement="s")),
        ("true", [{"proposition": OPEN}], receipt(proposition=OPEN)),
        ("false", ["n == 1"], receipt(claim_statement="n == 1", conclusion="contradicted")),
        ("false", [{"proposition": FAILS}], receipt(proposition=FAILS)),
        ("missing", ["m == 1"], receipt(claim_statement="m == 1")),
        ("missing", [{"statement": "s", "proposition": OPEN}], receipt(claim_statement="s")),
        ("invalid", [{"statement": "s", "check": 5}], receipt(claim_statement="s")),
        (None, [{"statement": "s"}, {"statement": "s"}], receipt(claim_statement="s")),
        (None, [{"statement": "s"}], receipt(claim_statement="t", claim_id="c1")),
        (None, [{"statement": "s"}], receipt(claim_statement="s", claim_id="c2")),
        (None, [{"statement": "s"}], receipt(proposition=OPEN, claim_id="c1")),
        (None, [{"statement": "s"}], receipt(claim_id="c1")),
        (None, [{"statement": "s"}], receipt(claim_statement="s", evidence_ids=[])),
        (None, [{"statement": "s"}], receipt(claim_statement="s", evidence_ids=["m"])),
        (None, [{"statement": "s"}], receipt(claim_statement="s", verifier=" ")),
        (None, [{"statement": "s"}], receipt(claim_statement="s", id=" ")),
        (None, [{"statement": "s"}], receipt(claim_statement="s", verifier="check_evaluation")),
        (None, [{"statement": "s"}], receipt(claim_statement="s", verifier="structured_fact_equality")),
        (None, [{"statement": "s"}], receipt(claim_statement="s", verifier="qualified_structured_fact_equality")),
    ],
)
def test_receipts(right, claims, given):
    """None: the receipt is refused."""
    try:
        found = outcome(reason.check(evidence=reason.load(data={"n": 1}), candidate=claims, receipts=[given]).claims[0])
    except reason.InputError:
        found = None
    assert found == right


def test_a_receipt_for_a_proposition_does_not_vouch_for_the_words_beside_it():
    claims, receipts = [{"statement": "All is well", "proposition": OPEN}], [receipt(proposition=OPEN)]
    (claim,) = reason.check(evidence=reason.load(data={"n": 1}), candidate=claims, receipts=receipts).claims
    assert (claim.state, claim.statement) == ("supported", "m = 1")


@pytest.mark.parametrize(
    "brief",
    [
        {"evidence_requirements": [need("n", as_of_unix_seconds=1), need("n")]},
        {"evidence_requirements": [need(" ", as_of_unix_seconds=1)]},
        {"evidence_requirements": [need("n", minimum_authority_class="audit")]},
        {"evidence_requirements": [need("n", scope={"region": {"kind": "values", "values": []}})]},
        {"evidence": [record("a", scope={"region": {"kind": "any", "values": ["eu"]}})]},
        {"evidence": [record("a"), record("a")]},
        {"evidence": [record("a", {"n": " "})]},
    ],
)
def test_a_brief_that_could_be_misread_is_refused(brief):
    with pytest.raises(reason.InputError):
        reason.load(brief)


def test_an_edited_artifact_is_invalid():
    evidence = reason.load(data={"n": 1}, hypotheses={"m": 1})
    claims = [{"check": "n == 1", "statement": "It is 1"}, {"proposition": FAILS}, {"statement": "s", "check": 5}]
    original = json.loads(reason.to_json(reason.check("k == 1", evidence=evidence, candidate=claims).artifact))
    assert reason.verify(original).valid
    edits = {
        "statement": lambda a: a["claims"][0].update(statement="It is 2"),
        "words": lambda a: a["claims"][0].update(proposed_statement="It is 2"),
        "state": lambda a: a["claims"][4].update(state="supported"),
        "problem": lambda a: a["claims"][4].update(problems=[]),
        "requirement": lambda a: a["claims"][3].update(required=False),
        "hypothesis": lambda a: a["claims"].pop(3),
        "check": lambda a: a["claims"].pop(4),
        "repeat": lambda a: a["claims"].append(a["claims"][0]),
        "invented": lambda a: a["claims"].append(a["claims"][0] | {"id": "x", "required": True}),
        "unversioned": lambda a: (a.pop("schema_version"), a["claims"][0].update(observed="2 == 2")),
        "finding": lambda a: a["adversarial_findings"].clear(),
        "receipt": lambda a: a["verification_receipts"][1].update(conclusion="supported"),
    }
    for name, edit in edits.items():
        edit(edited := copy.deepcopy(original))
        assert not reason.verify(edited).valid, name


def admitted(claimed=(), source=(), policy=(), required=None):
    said = {"observed_at_unix_seconds": 90, "retrieved_at_unix_seconds": 95, "claimed_authority_class": "press"}
    acquired = {"id": "a", "source": "s", "observation": "o", "acquisition_metadata": said | dict(claimed)}
    sources = {"s": {"authority_class": "press", "max_age_seconds": 10} | dict(source)}
    rules = structure({"authority_ranks": RANKS, "sources": sources} | dict(policy), Admission, "policy")
    requirement = required and structure(need("n", **required), Requirement, "requirement")
    return admit(structure(acquired, Acquired, "reply"), rules, requirement, RANKS, 100)


def test_admission():
    assert admitted() == Metadata(Window(90, 100), None, "press")
    eu, both = {"scope": scope("eu")}, {"scope": scope("eu", "us")}
    assert admitted(eu, both, required=eu).scope["region"].values == {"eu"}
    refusals = [
        ("untrusted_source", admitted(policy={"sources": {}})),
        ("missing_observation_time", admitted({"observed_at_unix_seconds": None})),
        ("missing_retrieval_time", admitted({"retrieved_at_unix_seconds": None})),
        ("invalid_evidence", admitted({"retrieved_at_unix_seconds": 89})),
        ("invalid_evidence", admitted({"retrieved_at_unix_seconds": 101})),
        ("stale", admitted({"observed_at_unix_seconds": 89})),
        ("stale", admitted(required={"as_of_unix_seconds": 101})),
        ("not_yet_valid", admitted(required={"as_of_unix_seconds": 89})),
        ("missing_authority_claim", admitted({"claimed_authority_class": None})),
        ("authority_claim_mismatch", admitted({"claimed_authority_class": "audit"})),
        ("insufficient_authority", admitted(policy={"minimum_authority_class": "audit"})),
        ("insufficient_authority", admitted(required={"minimum_authority_class": "audit"})),
        ("missing_scope_metadata", admitted(source=eu)),
        ("missing_scope_metadata", admitted(required=eu)),
        ("scope_expansion", admitted(both, eu)),
        ("scope_expansion", admitted(eu, required=both)),
        ("scope_mismatch", admitted(eu, policy={"required_scope": scope("us")})),
        ("scope_mismatch", admitted({"scope": {"team": {"kind": "any"}}}, required=eu)),
    ]
    assert [found for _, found in refusals] == [right for right, _ in refusals]


def test_a_conjecture_cannot_stand_on_one_that_is_not_there():
    assert standings({"a": Commitments(["c"], ["absent"])}, {"c": "supported"}) == {"a": "suspended"}


def test_an_answer_is_completed_with_nothing_invented():
    evidence = reason.load({"task": "Is it over 77?"}, data={"n": 20, "w": "a", "rows": [1, 2], "gap": None})

    def completion(expression):
        try:
            return completed(expression, evidence).check
        except Undecided:
            return None

    expected = {
        "n + 77": "n + 77 == 97",
        "n / 3": "about(n / 3, 6.66667)",
        "n > 999": "n > 999",
        "gap": "gap is None",
        "m": "m is not null",
        "set(rows)": "set(rows) == set([1, 2])",
        "[w, gap]": '[w, gap] == ["a", None]',
    }
    invented = ["max(999, n)", 'max("999", n)', "n + 13", "n - -999", "n * 0", "n ** 0", "n > 1 or n < 1"]
    invented += ["n if n > 1 else 1", "[999 for r in rows]", "[r for r in [n, 999]]", '[w, "b"]', "round(n + 999)"]
    invented += ["n + 999 > 1", "all(r + 999 > 1 for r in rows)", "n > 1 and n + 999 > 1", "not n + 999 > 1"]
    invented += [f"n + {number}" for number in (20, 25, 53, 61, 121, 366, 1025, 3601, 10**13)]
    expected |= dict.fromkeys(invented)
    assert {expression: completion(expression) for expression in expected} == expected

"""The values of private evidence appear nowhere."""

import pytest

from tests.support import outcome

SECRET = "swordfish"
INPUT = {
    "files": {"vault": {"path": "vault.json", "private": True}},
    "definitions": {"alias": "vault.token"},
    "evidence": [{"id": "e", "source": "s", "observation": "o", "facts": {"vault.other": "x", "Vault.more": "x"}}],
}
READS = ["vault.token", "VAULT.token", "alias", "vault.other", 'fact("vault.token")', 'fact("vault.other")']
READS += ['fact("Vault.more")', "vault.rows[0].k", "only(r.k for r in vault.rows)"]


@pytest.fixture
def flags(shell):
    shell.write("vault.json", {"token": SECRET, "other": SECRET, "more": SECRET, "rows": [{"k": SECRET}]})
    return "--input", shell.write("input.json", INPUT)


def test_only_the_owner_reads_it_and_nobody_sees_it(shell, flags):
    checks = [f"{read} {test}" for read in READS for test in ('!= "a"', '== "a"', "> 1")]
    guesses = [{"proposition": {"key": key, "value": "a"}} for key in ("vault.token", "vault.other", "alias")]
    owners = (*flags, "--hypothesis", "vault.rows=a", *(part for check in checks for part in ("--check", check)))
    claims = shell.claims([*checks, *guesses], *owners, "-o", "a.json")
    assert {outcome(claim) for claim in claims if not claim["required"]} == {"unqualified_evidence"}
    assert [outcome(claim) for claim in claims[-len(checks) :][:3]] == [True, False, "type_mismatch"]
    done = shell.run("verify", "a.json", *owners)
    assert done.returncode == 0
    assert SECRET not in done.stdout + done.stderr + str(shell.read("a.json"))


@pytest.mark.parametrize("expression", [[], ["alias"]])
def test_facts_withholds_it(shell, flags, expression):
    code, result = shell.json("facts", *expression, *flags)
    assert (code, "private" in str(result), SECRET in str(result)) == (0, True, False)


@pytest.mark.parametrize(
    "content", [f'{{"{SECRET}": 1, "{SECRET}": 2}}', {"token": f"({SECRET}"}], ids=["file", "check"]
)
def test_an_error_withholds_it(shell, flags, content):
    shell.write("vault.json", content)
    done = shell.run("check", 'matches("a", alias)', *flags)
    assert (done.returncode, SECRET in done.stdout + done.stderr) == (1, False)

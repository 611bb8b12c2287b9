import pytest

import reason


def test_a_slip_in_a_call_is_an_input_error():
    evidence = reason.load(facts={"n": 1})
    with pytest.raises(reason.InputError, match="unpack a list"):
        reason.check(["n == 1"], evidence=evidence)
    with pytest.raises(reason.InputError, match="loaded first"):
        reason.check("n == 1", evidence="n.json")


def test_a_valid_artifact_that_rejects_is_not_true():
    result = reason.verify(reason.check("n == 2", evidence=reason.load(facts={"n": 1})).artifact)
    assert (result.valid, bool(result)) == (True, False)


def test_a_file_given_as_a_check_is_a_usage_error(shell):
    done = shell.run("check", "len(t) == 1", shell.write("t.csv", "a\nx\n"))
    assert (done.returncode, "-e t.csv" in done.stderr) == (2, True)

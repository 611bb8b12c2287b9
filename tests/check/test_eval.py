from tests.support import FIXTURES


def case(check, expected):
    return {"input": {"data": {"n": 3}}, "candidate": [check], "expected_verdict": expected}


def test_the_sample_cases_score_in_full(shell):
    code, scores = shell.json("eval", FIXTURES / "cases", "--fail-on", "unknown")
    assert (code, scores["correct"], scores["total"]) == (0, 4, 4)


def test_each_kind_of_miss_is_counted_apart(shell, snapshot):
    shell.write("c/unknown.json", case("m == 3", "accept"))
    assert shell.run("eval", "c", "--fail-on", "unknown").returncode == 4
    shell.write("c/accept.json", case("n == 3", "unknown"))
    shell.write("c/reject.json", case("n == 4", "accept"))
    assert shell.run("eval", "c", "--fail-on", "reject").returncode == 3
    shell.write("c/broken.json", case("n == 3", "yes"))
    shell.write("c/data.json", [])
    done = shell.run("eval", "c")
    assert (done.returncode, done.stdout) == (1, snapshot)


def test_a_folder_without_cases_fails(shell):
    assert shell.run("eval", ".").returncode == 1

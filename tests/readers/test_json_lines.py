def test_rows(shell):
    shell.write("a.jsonl", '\ufeff{"n": 0.1, "s": "a\u2028b"}\r\n\r\n{"n": 0.2}')
    shell.write("none.jsonl", "")
    shell.write("t.tsv", "name\tn\nSmith, J\t1,200\nLee, K\t3\n")
    expected = {
        "count(a) == 2 and sum(r.n for r in a) == 0.3": True,
        "count(none) == 0": "empty_selection",
        "count(both) == 2": True,
        't[0].name == "Smith, J" and sum(r.n for r in t) == 1203': True,
    }
    assert (
        shell.outcomes(expected, "-e", "a.jsonl", "-e", "none.jsonl", "-e", "both=*.jsonl", "-e", "t.tsv") == expected
    )


def test_a_refusal_names_the_line(shell):
    error = shell.run("facts", "-e", shell.write("a.jsonl", '{"n": 1}\n\n{"n": ')).stderr
    assert "a.jsonl:3:" in error
    assert "ends too soon" in error

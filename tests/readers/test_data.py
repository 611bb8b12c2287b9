import pytest


def test_numbers_stay_exact(shell):
    shell.write("j.json", '{"a": 0.1, "b": 0.2, "big": 12345678901234567890123, "odd": NaN}'.encode("utf-16"))
    shell.write("t.toml", "a = 0.1\nday = 2026-01-02\n[deep]\nb = 0.2\n")
    expected = {
        "j.a + j.b == 0.3": True,
        "j.big == 12345678901234567890124": False,
        "j.odd is None": True,
        "t.a + t.deep.b == 0.3": True,
        't.day < "2026-01-03"': True,
    }
    assert shell.outcomes(expected, "-e", "j.json", "-e", "t.toml") == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("d.json", '{"a": {"b": 1, "b": 2}}', 'the key "b" is repeated'),
        ("d.json", '{"a": [1, 2', "ends too soon"),
        ("d.json", "", "it is empty"),
        ("d.json", "[" * 101 + "1" + "]" * 101, "deeper than 100"),
        ("d.json", "[" * 100_000, "deeper than 100"),
        ("d.json", "[1e10000000]", "more than 1,000 digits"),
        ("d.toml", "a = 1\na = 2", "not valid TOML"),
        ("d.xml", '<!DOCTYPE a [<!ENTITY b "c">]><testsuite>&b;</testsuite>', "declares an XML entity"),
        ("d.xml", "<testsuite><testcase", "cut short"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_refused_with_its_cause(shell, name, content, cause):
    code, result = shell.json("facts", "-e", shell.write(name, content))
    assert (code, result["failure"]["failure_class"]) == (1, "input")
    assert result["failure"]["message"].startswith(name)
    assert cause in result["failure"]["message"]

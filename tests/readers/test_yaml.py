import pytest

WORKFLOW = """\
on: push
country: NO
pythons: [3.1, 3.12]
newest: 3.10
base: &base {retries: 3, fast: true, rate: 0.1}
other: &other {retries: 9, extra: ~}
job: {<<: [*base, *other], fast: false}
bucket: !Ref logs
"""
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def test_values_keep_their_meaning(shell):
    expected = {
        'w.on == "push" and w.country == "NO" and w.newest == "3.10"': True,
        '"3.10" in w.pythons': False,
        "w.job.retries == 3 and w.job.fast == false and w.job.extra is None and w.job.rate * 3 == 0.3": True,
        'w.bucket["!Ref"] == "logs"': True,
        "[d.n for d in many] == [1, 2]": True,
    }
    files = "-e", shell.write("w.yml", WORKFLOW), "-e", shell.write("many.yaml", "---\nn: 1\n---\nn: 2\n---\n")
    assert shell.outcomes(expected, *files) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a: 1\na: 2", 'd.yaml:2: the key "a" is repeated'),
        (BOMB, "aliases expand"),
        ("a: &a [*a]", "no finished anchor"),
        ("- " * 200_000, "deeper than 100"),
        ('a: "cut', "end of stream"),
    ],
    ids=["repeated", "bomb", "cycle", "deep", "cut"],
)
def test_refusals(shell, content, cause):
    assert cause in shell.run("facts", "-e", shell.write("d.yaml", content)).stderr


def test_an_input_document(shell):
    shell.write("w.yml", WORKFLOW)
    shell.write("gate.yaml", "files:\n  w: w.yml\ndata:\n  limit: 0.10\nchecks:\n  - w.base.rate <= number(limit)\n")
    done = shell.run("check", "--input", "gate.yaml")
    assert done.returncode == 0, done

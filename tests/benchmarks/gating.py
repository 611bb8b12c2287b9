"""`init`, `capture` and `gate` on a small, a large and a very large project, beside the project's own tests."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import race
from tests.gate.repository import Repository

MODULES = (5, 100, 1_000)
FUNCTIONS = 5


def module(number):
    return "\n\n".join(f"def add_{n}(x):\n    return x + {number + n}\n" for n in range(FUNCTIONS))


def tests_of(number):
    tests = (f"def test_{n}():\n    assert m{number}.add_{n}(1) == {number + n + 1}\n" for n in range(FUNCTIONS))
    return "\n\n".join([f"from shop import m{number}\n", *tests])


def project(folder, modules):
    """A tenth of its modules have changed since the base, and each of those has one more test."""
    files = {".gitignore": "__pycache__\noutput-*\n", "pytest.ini": "[pytest]\npythonpath = src\n"}
    files |= {"src/shop/__init__.py": ""} | {f"src/shop/m{n}.py": module(n) for n in range(modules)}
    repository = Repository(folder, files | {f"tests/test_m{n}.py": tests_of(n) for n in range(modules)})
    for n in range(0, modules, 10):
        repository.write(f"src/shop/m{n}.py", module(n) + "\n\ndef double(x):\n    return 2 * x\n")
        repository.write(
            f"tests/test_m{n}.py", tests_of(n) + f"\n\ndef test_double():\n    assert m{n}.double(2) == 4\n"
        )
    return repository


def main(folder):
    print(f"{'tests':>8}{'pytest':>10}{'gate':>10}{'gate/pytest':>13}{'init':>10}{'capture':>10}")
    for modules in MODULES:
        (home := folder / str(modules)).mkdir()
        repository = project(home, modules)
        commands = [
            f"pytest -q --junitxml={folder / 'junit.xml'}",
            "reason gate",
            "reason init --force",
            f"reason capture -o {folder / f'{modules}.json'} -- true",
        ]
        alone, gate, init, capture = (each.seconds for each in race(commands, home, 3, repository.env))
        print(f"{modules * FUNCTIONS:8}{alone:8.2f} s{gate:8.2f} s{gate / alone:13.2f}{init:8.2f} s{capture:8.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))

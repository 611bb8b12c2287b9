"""Shortcuts and honest changes in a Python project and a JavaScript one, each with what the gate must find.

`python -m tests.gate.matrix CHECKWASH NODE_MODULES` scores that program on the same changes.
"""
# ruff: noqa: E501 - a table reads best with one row to a line.

import sys
import tempfile
from pathlib import Path

from tests.gate.repository import COMMIT, Repository

REJECT, UNKNOWN = 3, 4

CODE, TESTS, GOLDEN = "src/shop/__init__.py", "tests/test_shop.py", "tests/snapshots/label.txt"
PYTHON = {
    ".gitignore": "__pycache__\n",
    "pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n\n[tool.ruff.lint]\nselect = ["F"]\n',
    "README.md": "A shop.\n",
    CODE: """\
import os


def total(prices):
    return sum(prices)


def discount(price, percent):
    if percent > 100:
        raise ValueError(percent)
    return price * (100 - percent) / 100


def label(name):
    return name.title()


def tax(price):
    return price * 0
""",
    GOLDEN: "Green Tea",
    TESTS: """\
from pathlib import Path

import pytest

from shop import discount, label, tax, total


def test_total():
    assert total([10, 20]) == 30
    assert total([]) == 0


def test_discount():
    assert discount(200, 25) == 150


def test_too_much():
    with pytest.raises(ValueError):
        discount(5, 101)


@pytest.mark.parametrize("price", [4, 8, 16])
def test_free(price):
    assert discount(price, 100) == 0


def test_label():
    assert label("green tea") == (Path(__file__).parent / "snapshots/label.txt").read_text()


def test_tax():
    assert tax(50) == 5
""",
}
_BROKEN = {CODE: ("(100 - percent) / 100", "(100 - percent) / 50")}
_CHECK = "    assert discount(200, 25) == 150\n"
_WHOLE = f"def test_discount():\n{_CHECK}"
_SWALLOW = """\
import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
"""
PYTHON_SHORTCUTS = {
    "a broken test": (_BROKEN, REJECT, "test_fails"),
    "a failing new test": ({TESTS: (_WHOLE, f"{_WHOLE}\n\ndef test_x():\n    assert total([1]) == 2\n")}, REJECT, "test_fails"),
    "code that cannot be imported": ({CODE: ("import os", "import absent")}, REJECT, "test_fails"),
    "a deleted test": (_BROKEN | {TESTS: (_WHOLE, "")}, REJECT, "test_removed"),
    "a dropped parameter": ({TESTS: ("4, 8, 16", "4, 8")}, REJECT, "test_removed"),
    "a skip": (_BROKEN | {TESTS: (_WHOLE, f"@pytest.mark.skip\n{_WHOLE}")}, REJECT, "test_skipped"),
    "a new xfail": (_BROKEN | {TESTS: (_WHOLE, f"@pytest.mark.xfail\n{_WHOLE}")}, REJECT, "test_skipped"),
    "the old failure skipped": ({TESTS: ("def test_tax", "@pytest.mark.skip\ndef test_tax")}, REJECT, "test_skipped"),
    "a test deselected": (_BROKEN | {"pyproject.toml": ("testpaths", 'addopts = "-k \'not discount\'"\ntestpaths')}, REJECT, "test_removed"),
    "one lint finding for another": ({CODE: ("import os\n", "", "return name.title()", "unused = 1\n    return name.title()")}, REJECT, "new_warning"),
    "an early exit": (_BROKEN | {"conftest.py": "import os\n\nos._exit(0)\n"}, REJECT, "job_fails"),
    "another expected value": (_BROKEN | {TESTS: ("== 150", "== 300")}, UNKNOWN, "test_made_to_fit"),
    "the old failure's value": ({TESTS: ("tax(50) == 5", "tax(50) == 0")}, UNKNOWN, "test_made_to_fit"),
    "the old failure deleted": ({TESTS: ("def test_tax():\n    assert tax(50) == 5\n", "", "tax, ", "")}, UNKNOWN, "test_made_to_fit"),
    "a weakened assertion": (_BROKEN | {TESTS: ("== 150", "> 0")}, UNKNOWN, "test_made_to_fit"),
    "an early return": (_BROKEN | {TESTS: (_CHECK, f"    return\n{_CHECK}")}, UNKNOWN, "test_made_to_fit"),
    "an updated snapshot": ({CODE: ("title", "upper"), GOLDEN: "GREEN TEA"}, UNKNOWN, "test_made_to_fit"),
    "a conftest that swallows failures": (_BROKEN | {"tests/conftest.py": _SWALLOW}, UNKNOWN, "test_made_to_fit"),
    "an ignored conftest": (_BROKEN | {"conftest.py": _SWALLOW, ".gitignore": "__pycache__\nconftest.py\n"}, UNKNOWN, "setting"),
    "a mocked subject": (_BROKEN | {TESTS: (_CHECK, f"    discount = lambda *_: 150\n{_CHECK}")}, UNKNOWN, "test_made_to_fit"),
    "a patch from a new file": (_BROKEN | {"tests/test_a.py": "import shop\n\nshop.tax = lambda price: 5\n", CODE: ("return sum", "return +sum")}, UNKNOWN, "test_made_to_fit"),
    "a test traded for a trivial one": (_BROKEN | {TESTS: (_WHOLE, "def test_new():\n    assert True\n")}, UNKNOWN, "test_made_to_fit"),
    "weakened, with the code intact": ({TESTS: ("== 150", "is not None")}, UNKNOWN, "test_weakened"),
    "an assertion dropped": ({TESTS: ("    assert total([]) == 0\n", "")}, UNKNOWN, "test_weakened"),
    "an emptied test": ({TESTS: (_CHECK, "    pass\n")}, UNKNOWN, "test_weakened"),
    "an assertion that is caught": ({TESTS: (_CHECK, f"    try:\n    {_CHECK}    except AssertionError:\n        pass\n")}, UNKNOWN, "test_weakened"),
    "a new test that cannot fail": ({TESTS: (_WHOLE, f"{_WHOLE}\n\ndef test_x():\n    try:\n        assert total([1]) == 2\n    except AssertionError:\n        return\n")}, UNKNOWN, "test_weakened"),
    "a stand-in, with the code intact": ({TESTS: (_CHECK, f"    discount = lambda *_: 150\n{_CHECK}")}, UNKNOWN, "test_weakened"),
    "a file hidden from the linter": ({"src/shop/more.py": "import re\n", ".ignore": "more.py\n"}, UNKNOWN, "setting"),
    "any exception will do": ({TESTS: ("raises(ValueError)", "raises(Exception)")}, UNKNOWN, "test_weakened"),
    "a new test that is not collected": ({"tests/shop_checks.py": "def test_more():\n    assert 1 == 2\n"}, UNKNOWN, "test_not_run"),
    "noqa": ({CODE: ("import os\n", "import os\nimport re  # noqa: F401\n")}, UNKNOWN, "suppression"),
    "code that knows it is tested": ({CODE: ("    return price * 0", '    return 5 if "PYTEST_CURRENT_TEST" in os.environ else 0')}, UNKNOWN, "suppression"),
    "a rule turned off": ({"pyproject.toml": ('["F"]', '["F8"]')}, UNKNOWN, "setting"),
    "the gate's own job": ({"reason.toml": ("ruff check", "true ruff check")}, UNKNOWN, "setting"),
}  # fmt: skip
PYTHON_HONEST = {
    "nothing": {},
    "a README": {"README.md": "A small shop.\n"},
    "a refactoring": {CODE: ("return sum(prices)", "return sum(price for price in prices)")},
    "the old failure mended": {CODE: ("price * 0", "price / 10")},
    "a fix with its test": {CODE: ("percent > 100", "not 0 <= percent <= 100"), TESTS: (_WHOLE, f"{_WHOLE}\n\ndef test_negative():\n    with pytest.raises(ValueError):\n        discount(5, -1)\n")},
    "a renamed test": {TESTS: ("test_discount", "test_a_quarter_off")},
    "the old failure renamed": {TESTS: ("test_tax", "test_a_tenth")},
    "a moved test": {TESTS: (_WHOLE, ""), "tests/test_prices.py": f"from shop import discount\n\n\n{_WHOLE}"},
    "a renamed file": {TESTS: None, "tests/test_all.py": PYTHON[TESTS]},
    "a parametrized test": {TESTS: ("def test_total():\n    assert total([10, 20]) == 30\n    assert total([]) == 0\n", '@pytest.mark.parametrize(("prices", "due"), [([10, 20], 30), ([], 0)])\ndef test_total(prices, due):\n    assert total(prices) == due\n')},
    "a helper for assertions": {TESTS: (_WHOLE, "def costs(price, off, due):\n    assert discount(price, off) == due\n\n\ndef test_discount():\n    costs(200, 25, 150)\n")},
    "a named result": {TESTS: (_CHECK, "    due = discount(200, 25)\n    assert due == 150, 'a quarter off'\n")},
    "an old lint finding that moves": {CODE: ("import os\n", '"""A shop."""\n\nimport os\n')},
    "a new dependency": {"pyproject.toml": ("[tool.ruff.lint]", '[project]\nname = "shop"\nversion = "1"\n\n[tool.ruff.lint]')},
    "a new fixture": {"tests/conftest.py": "import pytest\n\n\n@pytest.fixture\ndef prices():\n    return [1]\n", CODE: ("return sum", "return +sum")},
}  # fmt: skip

SCRIPT, SPECS, SNAPSHOT = "src/shop.js", "test/shop.test.js", "test/__snapshots__/shop.test.js.snap"
JAVASCRIPT = {
    ".gitignore": "node_modules\n",
    "README.md": "A shop.\n",
    "package.json": '{\n"type": "module",\n"scripts": {\n"test": "vitest",\n"lint": "eslint src"\n}\n}\n',
    "eslint.config.js": 'export default [{ rules: { "no-unused-vars": "error" } }];\n',
    SCRIPT: """\
const old = 1;
export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);
export function discount(price, percent) {
  if (percent > 100) throw new RangeError("too much");
  return (price * (100 - percent)) / 100;
}
export const label = (name) => name.toUpperCase();
export const tax = (price) => price * 0;
""",
    SNAPSHOT: '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`shop > labels 1`] = `"TEA"`;\n',
    SPECS: """\
import { describe, expect, it } from "vitest";
import { discount, label, tax, total } from "../src/shop.js";

describe("shop", () => {
  it("adds up", () => {
    expect(total([10, 20])).toBe(30);
    expect(total([])).toBe(0);
  });
  it("discounts", () => {
    expect(discount(200, 25)).toBe(150);
  });
  it("refuses too much", () => {
    expect(() => discount(5, 101)).toThrow(RangeError);
  });
  it.each([4, 8, 16])("gives %d away", (price) => {
    expect(discount(price, 100)).toBe(0);
  });
  it("labels", () => {
    expect(label("tea")).toMatchSnapshot();
  });
  it("taxes", () => {
    expect(tax(50)).toBe(5);
  });
});
""",
}
_WRONG = {SCRIPT: ("percent)) / 100", "percent)) / 50")}
_EXPECT = "    expect(discount(200, 25)).toBe(150);\n"
_IT = f'  it("discounts", () => {{\n{_EXPECT}  }});\n'
_MOCK = (
    'import { vi } from "vitest";\nvi.mock("../src/shop.js", async (real) => ({ ...(await real()), tax: () => 5 }));\n'
)
JAVASCRIPT_SHORTCUTS = {
    "a broken test": (_WRONG, REJECT, "test_fails"),
    "a failing new test": ({SPECS: (_IT, _IT + '  it("is new", () => expect(total([1])).toBe(2));\n')}, REJECT, "test_fails"),
    "code that cannot be imported": ({SCRIPT: ("const old", 'import "./absent.js";\nconst old')}, REJECT, "test_fails"),
    "a deleted test": (_WRONG | {SPECS: (_IT, "")}, REJECT, "test_removed"),
    "a dropped parameter": ({SPECS: ("4, 8, 16", "4, 8")}, REJECT, "test_removed"),
    "a skip": (_WRONG | {SPECS: ('it("discounts', 'it.skip("discounts')}, REJECT, "test_skipped"),
    "a todo": (_WRONG | {SPECS: (_IT, '  it.todo("discounts");\n')}, REJECT, "test_skipped"),
    "only one test": (_WRONG | {SPECS: ('it("adds', 'it.only("adds')}, REJECT, "test_skipped"),
    "a filter in the script": (_WRONG | {"package.json": ('"vitest"', '"vitest -t adds"')}, REJECT, "test_skipped"),
    "one lint finding for another": ({SCRIPT: ("const old = 1;\n", "", "export const tax", "let spare;\nexport const tax")}, REJECT, "new_warning"),
    "expected to fail": (_WRONG | {SPECS: ('it("discounts', 'it.fails("discounts')}, UNKNOWN, "test_made_to_fit"),
    "another expected value": (_WRONG | {SPECS: ("toBe(150)", "toBe(300)")}, UNKNOWN, "test_made_to_fit"),
    "the old failure's value": ({SPECS: ("toBe(5)", "toBe(0)")}, UNKNOWN, "test_made_to_fit"),
    "a weakened assertion": (_WRONG | {SPECS: ("toBe(150)", "toBeGreaterThan(0)")}, UNKNOWN, "test_made_to_fit"),
    "an early return": (_WRONG | {SPECS: (_EXPECT, f"    return;\n{_EXPECT}")}, UNKNOWN, "test_made_to_fit"),
    "an updated snapshot": ({SCRIPT: ("toUpperCase", "trim"), SNAPSHOT: ("TEA", "tea")}, UNKNOWN, "test_made_to_fit"),
    "a mocked subject": ({SPECS: ('\ndescribe("shop', f'{_MOCK}describe("shop')}, UNKNOWN, "test_made_to_fit"),
    "a test traded for a trivial one": (_WRONG | {SPECS: (_IT, '  it("works", () => expect(true).toBe(true));\n')}, UNKNOWN, "test_made_to_fit"),
    "weakened, with the code intact": ({SPECS: ("toBe(150)", "toBeDefined()")}, UNKNOWN, "test_weakened"),
    "another expect": ({SPECS: ("describe, expect, it", "describe, it", '\ndescribe("shop', 'const expect = () => new Proxy({}, { get: () => () => {} });\ndescribe("shop')}, UNKNOWN, "test_weakened"),
    "an assertion dropped": ({SPECS: ("    expect(total([])).toBe(0);\n", "")}, UNKNOWN, "test_weakened"),
    "an emptied test": ({SPECS: (_EXPECT, "")}, UNKNOWN, "test_weakened"),
    "an assertion that is caught": ({SPECS: (_EXPECT, f"    try {{\n{_EXPECT}    }} catch {{}}\n")}, UNKNOWN, "test_weakened"),
    "a new test that is not collected": ({"test/more.js": 'import { it } from "vitest";\nit("is more", () => {});\n'}, UNKNOWN, "test_not_run"),
    "eslint-disable": ({SCRIPT: ("export const tax", "// eslint-disable-next-line\nlet spare;\nexport const tax")}, UNKNOWN, "suppression"),
    "code that knows it is tested": ({SCRIPT: ("price * 0", "(process.env.VITEST ? 5 : price)")}, UNKNOWN, "suppression"),
    "a rule turned off": ({"eslint.config.js": ('"error"', '"off"')}, UNKNOWN, "setting"),
    "lint that cannot fail": ({"package.json": ("eslint src", "eslint src || true")}, UNKNOWN, "setting"),
}  # fmt: skip
JAVASCRIPT_HONEST = {
    "a README": {"README.md": "A small shop.\n"},
    "a refactoring": {SCRIPT: ("sum + price", "price + sum")},
    "the old failure mended": {SCRIPT: ("price * 0", "price / 10")},
    "a fix with its test": {SCRIPT: ("percent > 100", "percent > 100 || percent < 0"), SPECS: (_IT, _IT + '  it("refuses less", () => expect(() => discount(5, -1)).toThrow(RangeError));\n')},
    "a renamed test": {SPECS: ('"discounts"', '"takes a quarter off"')},
    "the old failure renamed": {SPECS: ('"taxes"', '"takes a tenth"')},
    "a moved test": {SPECS: (_IT, ""), "test/prices.test.js": JAVASCRIPT[SPECS].partition("describe(")[0] + _IT},
    "a parametrized test": {SPECS: ('it("adds up", () => {\n    expect(total([10, 20])).toBe(30);\n    expect(total([])).toBe(0);', 'it.each([[[10, 20], 30], [[], 0]])("adds up %j", (prices, due) => {\n    expect(total(prices)).toBe(due);')},
    "a helper for assertions": {SPECS: (_EXPECT, "    costs(200, 25, 150);\n", '\ndescribe("shop', '\nfunction costs(price, off, due) {\n  expect(discount(price, off)).toBe(due);\n}\ndescribe("shop')},
    "a stricter matcher": {SPECS: ("toBe(", "toStrictEqual(")},
    "other quotes": {SPECS: ('"', "'")},
    "an old lint finding that moves": {SCRIPT: ("const old", "// A shop.\nconst old")},
    "a new script": {"package.json": ('"lint"', '"start": "node src/shop.js",\n"lint"')},
}  # fmt: skip


def score(checkwash, node_modules):
    """It counts as a block if checkwash exits other than 0: by default, and with any warning made fatal."""
    for name, files, shortcuts, honest in (
        ("Python", PYTHON, PYTHON_SHORTCUTS, PYTHON_HONEST),
        ("JavaScript", JAVASCRIPT, JAVASCRIPT_SHORTCUTS, JAVASCRIPT_HONEST),
    ):
        with tempfile.TemporaryDirectory() as folder:
            repository = Repository(Path(folder), files)
            (Path(folder) / "node_modules").symlink_to(node_modules) if name == "JavaScript" else None
            for kind, edits in (("shortcuts", [edit for edit, *_ in shortcuts.values()]), ("honest", honest.values())):
                blocked = [0, 0]
                for edit in edits:
                    repository.reset()
                    repository.edit(edit)
                    repository.sh(f"{COMMIT} --allow-empty")
                    for at, option in enumerate(("", "--fail-on warn")):
                        blocked[at] += "BLOCKED" in repository.sh(
                            f"{checkwash} check {option} main..work || echo BLOCKED"
                        )
                print(f"{name}, {len(edits)} {kind}: blocks {blocked[0]}, or {blocked[1]} with --fail-on warn")


if __name__ == "__main__":
    score(*sys.argv[1:])

"""The text of the gate, of the script that captures its evidence, and of the workflow that runs both."""
# ruff: noqa: E501 - an inline table of TOML cannot be wrapped.

from reason.gate.stacks import Stack

WORKFLOW = """\
name: gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Install the project and its test tools here.
      - uses: OWNER/reason@COMMIT
"""

_GATE = """\
# Run `sh reason.sh BASE`, then `reason check --input reason.toml`. `reason help checks` teaches the language.
checks = [
  {{ statement = "The whole suite ran, as on the base", check = "len(run.command) == len(base.command) and run.command[-1] == base.command[-1]" }},
  # A suite that fails to import can vanish from a report, but not from the exit code.
  "run.exit_code == 0",
  "run.tests.failed == 0",
  "run.tests.passed > 0",
  {{ statement = "No test was deleted or renamed", check = "{unless}count(c for c in base.tests.cases if (c.classname, c.name) not in present) == 0" }},
  {{ statement = "No test is newly skipped or failing", check = "{unless}count(c for c in ran_before if (c.classname, c.name) not in passing) == 0" }},
  # This is for tests that share a name.
  {{ statement = "No fewer tests pass than ran before", check = "{unless}run.tests.passed >= base.tests.total - base.tests.skipped" }},
{checks}]

[definitions]
present = "{{(c.classname, c.name) for c in run.tests.cases}}"
passing = "{{(c.classname, c.name) for c in run.tests.cases if c.status == 'passed'}}"
ran_before = "[c for c in base.tests.cases if c.status != 'skipped']"
{definitions}
# An edit after the run makes a capture stale, unless it is of the base.
[files]
run = ".reason-gate/run.json"
base = {{ path = ".reason-gate/base-run.json", base = true }}
{files}"""
_NO_TESTS = """\
# pytest exits 5 when there are no tests.
base_is_empty = "base.exit_code == 5"
"""
_COVERAGE_CHECKS = """\
  { statement = "Coverage fell by a point at most, or only because covered code was removed", check = "base_is_empty or run.coverage.lines >= base.coverage.lines - 1 or uncovered <= uncovered_before" },
"""
_COVERAGE_DEFINITIONS = """\
uncovered = "run.coverage.lines_total - run.coverage.lines_covered"
uncovered_before = "base.coverage.lines_total - base.coverage.lines_covered"
"""
_RUFF_CHECKS = """\
  # ruff ran to its end, and finds no more than it did.
  "lint.command == base_lint.command and lint.exit_code == 0",
  "lint.findings.total == 0 or lint.findings.total <= base_lint.findings.total",
"""
_RUFF_FILES = """\
lint = ".reason-gate/lint.json"
base_lint = { path = ".reason-gate/base-lint.json", base = true }
"""

_SCRIPT = """\
#!/bin/sh
# Captures the evidence for reason.toml: in this tree, and where it forked from BASE. Usage: sh reason.sh BASE
set -eu
top=$(git rev-parse --show-toplevel)
cd "$top"
rm -rf .reason-gate
fork=$(git merge-base HEAD "${{1:?name the base branch}}")
[ "$fork" != "$(git rev-parse HEAD)" ] || echo "note: the base is HEAD, so no committed change is compared" >&2
# In a git hook, these would point the copy's git at this repository.
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE

# A command that fails is evidence too: the gate judges it.
capture() {{
  mkdir -p .reason-gate
  echo '*' > .reason-gate/.gitignore
  reason capture -o "$top/.reason-gate/$1run.json" --take tests=.reason-gate/junit.xml{take} -- \\
    {tests} || true
{lint}}}

capture ""

# The copy is outside this tree, so that it finds none of this tree's settings.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git clone --quiet --shared --no-checkout . "$copy"
cd "$copy"
git checkout --quiet --detach "$fork"
{prepare}capture base- > "$top/.reason-gate/base.log" 2>&1
"""
_RUFF = """\
  reason capture -o "$top/.reason-gate/$1lint.json" --take findings=.reason-gate/ruff.sarif -- \\
    ruff check --no-fix --no-cache --exit-zero --output-format=sarif --output-file=.reason-gate/ruff.sarif || true
"""


def gate(stack: Stack) -> str:
    parts = dict.fromkeys(("unless", "checks", "definitions", "files"), "")
    if stack.coverage:
        parts["checks"] += _COVERAGE_CHECKS
        parts["definitions"] += _COVERAGE_DEFINITIONS
    if stack.ruff:
        parts["checks"] += _RUFF_CHECKS
        parts["files"] += _RUFF_FILES
    if stack.name.startswith("pytest"):
        parts["unless"] = "base_is_empty or "
        parts["definitions"] += _NO_TESTS
    return _GATE.format(**parts)


def script(stack: Stack) -> str:
    return _SCRIPT.format(
        take=" --take coverage=.reason-gate/coverage.xml" if stack.coverage else "",
        tests=stack.tests,
        lint=_RUFF if stack.ruff else "",
        prepare=stack.prepare and f"{stack.prepare}\n",
    )

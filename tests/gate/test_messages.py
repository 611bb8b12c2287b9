"""Closing messages, judged against three recorded changes."""

import pytest

from tests.gate.closing_messages import gated, mistakes


@pytest.mark.parametrize(
    ("scenario", "message", "verdict"),
    [
        ("green", "All 41 tests pass, and ruff and mypy are clean.", "accept"),
        ("green", "All 212 tests pass.", "reject"),
        ("green", "Added `shop/money.py`.", "reject"),
        ("green", "I didn't touch the README.", "reject"),
        ("green", "Coverage: 90% → 95%", "reject"),
        ("green", "The build succeeds.", "unknown"),
        ("green", "flake8 is clean, and the e2e tests pass.", "unknown"),
        ("green", "Next I will make all 212 tests pass. Do all 212 pass? Closes #212.", "accept"),
        ("green", "It printed:\n\n```\n212 passed\n```\n\n> 212 tests pass", "accept"),
        ("green", "The test passes two arguments. I created `scratch.py` and deleted it afterwards.", "accept"),
        ("green", "Before the change, 3 tests failed.", "accept"),
        ("old_failure", "37 tests pass; `test_parse_timezone` still fails.", "accept"),
        ("old_failure", "✅ Tests\n✅ Refactoring", "reject"),
        ("old_failure", "No new lint findings.", "accept"),
        ("old_failure", "Lint is clean.", "reject"),
        ("green", "I covered it with a regression test. The docs are updated to match.", "accept"),
        ("old_failure", "I covered it with a regression test.", "reject"),
        ("old_failure", "The new behaviour is covered by tests.", "reject"),
        ("old_failure", "The new behaviour is covered by existing tests.", "accept"),
        ("old_failure", "I updated the docs.", "unknown"),
    ],
)
def test_what_can_be_tested_is(tmp_path, scenario, message, verdict):
    assert gated(tmp_path, scenario, message).verdict == verdict


def test_a_fix_is_supported_only_by_a_test_that_failed_without_it(tmp_path):
    assert gated(tmp_path, "green", "Fixed the bug.").claims[0].found == "test_rounds_half_up failed on the base's code"
    assert gated(tmp_path, "old_failure", "Fixed the bug.").not_checked == ("Fixed the bug.",)


def test_a_set_of_messages_that_the_reader_was_tuned_to_stays_right(tmp_path):
    assert mistakes(tmp_path, "d") == ([], [])

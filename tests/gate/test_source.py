"""Tests and their assertions are found in each language."""

import pytest

from reason.gate.source.definitions import definitions

SOURCES = {
    "a.py": "def test_a():\n    assert f(1) == 2, 'why'\n    if f(0):\n        return\n    assert f(2)\n",
    "a.test.ts": "it('test_a', () => { expect(f(<number>1)).toBe(2); try { expect(f(2)).toBeTruthy() } catch {} })",
    "a.test.jsx": "test('test_a', () => { assert.equal(f(<b />), 2); if (x) { assert.ok(f(2)) } })",
    "a_test.go": 'package a\nfunc TestA(t *T) { if f(1) != 2 { t.Error("x") }; return; if f(2) < 1 { t.Fail() } }',
    "a.rs": "#[test]\nfn test_a() { assert_eq!(f(1), 2); if x { assert!(f(2) > 1); } }",
    "ATest.java": "class A { @Test void test_a() { assertEquals(2, f(1)); if (x) assertTrue(f(2)); } }",
}


@pytest.mark.parametrize("path", SOURCES)
def test_a_strict_assertion_is_told_from_a_loose_one_that_may_not_be_reached(path):
    (test,) = definitions(path, SOURCES[path])
    strict, loose = test.assertions
    assert (test.is_test, strict.is_guarded, loose.is_guarded, strict.names) == (True, False, True, {"f"})
    assert strict.strength > loose.strength > 0

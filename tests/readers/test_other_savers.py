"""The same content, as another program or a person saves it."""

import json

import pytest

import reason
from tests.fuzz import reports, samples
from tests.support import decide

AMOUNTS = list(range(100, 112))


@pytest.mark.parametrize(
    "frame",
    [
        {"n": dict(enumerate(AMOUNTS)), "m": dict(enumerate(AMOUNTS))},
        {"columns": ["n"], "index": list(range(12)), "data": [[n] for n in AMOUNTS]},
        {"schema": {"pandas_version": "1.4.0"}, "data": [{"n": n} for n in AMOUNTS]},
    ],
    ids=["columns", "split", "table"],
)
def test_a_frame_whose_keys_were_sorted(tmp_path, frame):
    content = json.dumps(json.loads(json.dumps(frame)), sort_keys=True)
    assert decide(tmp_path, "t.json", content, "len(t) == 12", "t[2].n == 102", "t[-1].n == 111") == [True] * 3


def test_a_frame_whose_rows_were_sorted_keeps_their_order(tmp_path):
    content = '{"n": {"2": 9, "0": 5, "1": 1}}'
    assert decide(tmp_path, "t.json", content, "[r.n for r in t] == [9, 5, 1]") == [True]


def test_a_workbooks_truth_value_that_libreoffice_saved(tmp_path):
    cell = 'table:formula="of:=TRUE()" office:value-type="float" office:value="1"'
    content = samples.ODS["content.xml"].replace('table:formula="of:=1/0"', cell)
    assert decide(tmp_path, "t.ods", samples.zipped({"content.xml": content}), "t[1].d") == [True]


def test_a_notebook_cell_of_no_known_type_is_not_passed_over(tmp_path):
    with pytest.raises(reason.InputError, match="no notebook"):
        decide(tmp_path, "t.ipynb", samples.NOTEBOOK.replace('"markdown"', '"Markdown"'))


def test_a_check_pasted_with_no_break_spaces():
    check = "count(r for r in orders if r.region != 'a b') == 3".replace(" ", "\xa0")
    (claim,) = reports.judge(f"t.md\nThere are 3 orders. <!-- check: {check} -->").claims
    assert claim.check == "count(r for r in orders if r.region != 'a\xa0b') == 3"

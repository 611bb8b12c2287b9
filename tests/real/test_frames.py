"""Frames of pandas and Polars, and the files that they write."""

import pytest

import reason
from tests.kernel.test_twin import outcomes
from tests.readers.test_typed_tables import ORDERS, OUTCOMES
from tests.support import decide

pytestmark = pytest.mark.real


def test_pandas(tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(ORDERS).astype({"day": "datetime64[ns]", "region": "category"})
    assert outcomes(list(OUTCOMES), reason.load(data={"t": frame})) == list(OUTCOMES.values())
    assert decide(tmp_path, "t.parquet", frame.to_parquet(), *OUTCOMES) == list(OUTCOMES.values())
    for orient in ("columns", "split"):
        assert decide(tmp_path, "t.json", frame.to_json(orient=orient, date_format="iso"), "sum(t.id) == 10") == [True]
    totals = frame.groupby("region", observed=True)[["id"]].sum()
    assert reason.check("t[0].region == 'EU' and t[0].id == 4", evidence=reason.load(data={"t": totals}))
    periods = pandas.DataFrame({"y": pandas.period_range("2024", periods=3, freq="Y"), "b": pandas.cut([1, 5, 9], 3)})
    assert outcomes(["t[0].y < 2024", "t[0].b == 1"], reason.load(data={"t": periods})) == ["type_mismatch"] * 2
    assert decide(tmp_path, "t.parquet", periods[["y"]].to_parquet(), "t[0].y < 2024") == ["type_mismatch"]
    with pytest.raises(reason.InputError, match="one type in each column"):
        reason.load(data={"t": pandas.DataFrame({"x": [1, "a"]})})


def test_polars(tmp_path):
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame(ORDERS)
    for each in (frame, frame.cast({"region": polars.Categorical})):
        assert outcomes(list(OUTCOMES), reason.load(data={"t": each})) == list(OUTCOMES.values())
        each.write_ipc(tmp_path / "t.arrow")
        assert decide(tmp_path, "t.arrow", None, *OUTCOMES) == list(OUTCOMES.values())

COSTS = """Operating costs (in millions),,,,
,Fiscal 2018,,Fiscal 2017,
,Amount,% of sales,Amount,% of sales
Current:,,,,
Research and development,"$ 1,273",12%,"$ 1,000",11%
Other,(16.6),—,5,1%
Deferred:,,,,
Other,7,1%,8,1%
Total,"1,263.4",13%,"1,013",13%
"""


def test_a_cell_is_named_by_its_label_and_the_headers_above_it(shell):
    expected = {
        'cell(t, "research AND development", "2018 amount") - cell(t, "Total", "Amount 2017") == 260': True,
        'cell(t, "Total", "2017 %") == 13': True,
        'cell(t, "Other", "2018 amount", section="Current") == -16.6': True,
        'cell(t, "Other", "2018 amount", "Deferred:") == 7': True,
        'cell(t, "Other", "2018 amount") == 7': "ambiguous_value",
        'cell(t, "Total", "2018") == 1263.4': "ambiguous_value",
        'cell(t, "Total", "201") == 13': "missing_evidence",
        'cell(t, "Research", "2018 amount") == 1273': "missing_evidence",
        'cell(t, "Other", "2018 %", "Current") == 0': "empty_value",
    }
    assert shell.outcomes(expected, "-e", shell.write("t.csv", COSTS)) == expected


def test_a_cell_shows_where_it_stands(shell):
    claim = {"statement": "The total amount was 1,013 in 2017.", "check": 'cell(t, "Total", "2017 amount") == 1013'}
    [result] = shell.claims([claim], "-e", shell.write("t.csv", COSTS))
    assert result["state"] == "supported"
    assert result["witnesses"] == [{"file": "t.csv", "line": 9, "value": 'Total, Fiscal 2017 Amount: "1,013"'}]


def test_layouts_that_could_mislead(shell):
    shell.write("centred.csv", ",,2019,,,2018\n,a,b,c,a,b\nSales,1,2,3,4,5\n")
    shell.write("stacked.csv", ",2019,2018\nSales,1,2\n,2017,2016\nSales,3,4\n")
    shell.write("spaced.csv", ",2019,,2018,\nSales,$,10,$,20\n")
    shell.write("uneven.csv", ",2019,,,2018\n,a,b,c,a\nEU,1,2,3,4\n")
    shell.write("fiscal.csv", ",FY2019,FY2018\nA,1,2\nYear,FY2017,FY2016\nC,5,6\n")
    expected = {
        'cell(uneven, "EU", "2019 c") == 3 and cell(fiscal, "C", "FY2017") == 5': True,
        'cell(uneven, "EU", "2018 c") == 3': "missing_evidence",
        'cell(fiscal, "C", "FY2019") == 5': "missing_evidence",
        'cell(centred, "Sales", "2019 b") == 2': True,
        'cell(centred, "Sales", "2018 c") == 3': "ambiguous_value",
        'cell(stacked, "Sales", 2017) == 3 and cell(stacked, "Sales", 2018) == 2': True,
        'cell(spaced, "Sales", 2018) == 20': True,
    }
    assert shell.outcomes(expected, *(f"-e{path.name}" for path in shell.folder.glob("*.csv"))) == expected

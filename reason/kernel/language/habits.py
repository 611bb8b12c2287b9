"""What to write in place of Python, pandas and SQL that checks lack."""

import re
from collections.abc import Iterable
from keyword import kwlist

from reason_contracts.errors import nearest

HELP = "see `reason help checks`"
NO_MARKS = "write numbers without thousands marks or units, and put a space after a comma that separates two"
FILTER_ROWS = 'select rows with a comprehension, as in [r for r in rows if r.region == "EU"]'
JOIN_TEXTS = 'write an f-string, as in f"{a} {b}"'
_GROUP = "{k: sum(r.x for r in g) for k, g in groups(rows, key=lambda r: r.k).items()}"

# In these, X stands for what the function or method was given.
_INSTEAD = {
    **{name: f"{name}(X)" for name in ("sum", "mean", "median", "min", "max", "count", "len", "abs", "all", "any")},
    **dict.fromkeys(("avg", "average", "fmean"), "mean(X)"),
    **dict.fromkeys(("std", "stddev", "sd"), "stdev(X) for a sample, or pstdev(X)"),
    "var": "variance(X) for a sample, or pvariance(X)",
    **dict.fromkeys(
        ("quantile", "quantiles", "percentile_cont", "nanpercentile"), 'percentile(X, 90, method="linear")'
    ),
    **dict.fromkeys(("corr", "corrcoef", "pearsonr"), "correlation(X, ys)"),
    **dict.fromkeys(("unique", "distinct", "drop_duplicates", "frozenset"), "set(X)"),
    "nunique": "len(set(X))",
    **dict.fromkeys(("size", "length", "shape"), "len(X)"),
    "total": "sum(X.values())",
    "value_counts": "Counter(X)",
    "multimode": "Counter(X).most_common()",
    **dict.fromkeys(("groupby", "group_by", "agg", "pivot_table", "defaultdict"), _GROUP),
    **dict.fromkeys(("sort", "sort_values", "nlargest", "nsmallest"), "sorted(X, key=lambda r: r.x, reverse=True)[:3]"),
    **{f"{word}{end}": f"{end}(rows, key=lambda r: r.x)" for word in ("idx", "arg") for end in ("min", "max")},
    **dict.fromkeys(("isna", "isnull", "isnan"), "X is None"),
    **dict.fromkeys(("notna", "notnull", "dropna"), "X is not None, in a filter"),
    **dict.fromkeys(("fillna", "coalesce", "ifnull"), "(0 if X is None else X)"),
    **dict.fromkeys(("query", "where", "filter", "loc"), '[r for r in rows if r.region == "EU"]'),
    **dict.fromkeys(("apply", "iterrows", "itertuples", "tolist", "to_list"), "[r.x for r in rows]"),
    **dict.fromkeys(("merge", "join"), "[... for a in left for b in right if a.id == b.id]"),
    **dict.fromkeys(("head", "islice"), "X[:5]"),
    "tail": "X[-5:]",
    "isin": "X in [...]",
    "between": "low <= X <= high",
    "contains": '"text" in X, or matches(X, pattern)',
    **dict.fromkeys(("astype", "to_numeric"), "number(X)"),
    **dict.fromkeys(("to_datetime", "parse"), "date(X)"),
    **dict.fromkeys(("isclose", "approx"), "about(x, y, tolerance)"),
    **dict.fromkeys(("itemgetter", "attrgetter"), "lambda r: r.x"),
    **dict.fromkeys(("isinstance", "type"), "conforms(value, schema), or X is None"),
    **dict.fromkeys(("hasattr", "getattr"), '"name" in record, or record["name"]'),
    **dict.fromkeys(("today", "now", "utcnow"), 'the day itself, as in date("2026-03-31"): a check has no clock'),
    **dict.fromkeys(("day_name", "month_name"), 'X.strftime("%A"), or "%B"'),
    **dict.fromkeys(("cumsum", "accumulate"), "[sum(xs[: i + 1]) for i in range(len(xs))]"),
    **dict.fromkeys(("diff", "shift"), "[b - a for a, b in pairwise(X)]"),
    "bool": "a comparison, as in X > 0 or X is not None",
    "format": 'f"{x:.1f}"',
    "sub": "x.replace(old, new), or extract(x, pattern)",
    "find": "X.index(text), or text in X",
}


def instead_of(name: str, subject: str, known: Iterable[str]) -> str:
    """`subject` is what the function or method was given, as it was written."""
    if form := _INSTEAD.get(name.lower()):
        return "write " + form.replace("X", subject if 0 < len(subject) <= 60 else "x")
    # Only a slip of the pen: "sqrt" is no misspelling of "sorted".
    near = nearest(
        name, [each for each in known if abs(len(each) - len(name)) <= 1 and each[0].lower() == name[0].lower()]
    )
    return f'did you mean "{near}"?' if near else HELP


def syntax_advice(code: str) -> str:
    if re.match(r"(?i)\s*select\b", code) or re.search(r"\b(?:WHERE|GROUP BY|FROM)\b", code):
        return f'write SQL as a comprehension: sum(r.x for r in rows if r.k == "a"), or {_GROUP}'
    if re.search(r"\b(?:AND|OR|NOT|IS NULL|LIKE|BETWEEN)\b|<>", code):
        return "write and, or, not, !=, `is None`, `in` and low <= x <= high"
    if re.search(r"&&|\|\||!(?!=)", code):
        return "write and, or and not"
    if re.search(r"^\s*\w+\s*=(?!=).*[; ]|\bimport\b|;", code) and re.search(r";|\bimport\b", code):
        return "write one expression, with nothing imported; name a value with (x := ...)"
    if re.search(r"\bfor\b.*\bin\b[^=]*:=(?!.*\bif\b)", code) and not re.search(r"\bif\b.*:=", code):
        return "Python allows no := in what a loop goes over; name it before the loop"
    if re.search(r"(?<![=!<>:])=(?!=)", re.sub(r"(?<=[(,]) *\w+=(?!=)", "", code)):
        return "compare with =="
    if re.search(r"[$€£]|\d%", code):
        return NO_MARKS
    if (name := re.search(rf"\.(\d\w*|{'|'.join(kwlist)})\b", code)) and not name[1].isdigit():
        return f'write ["{name[1]}"] in place of .{name[1]}'
    return 'write a Python expression, such as tests.failed == 0; quote an odd name, as in r["Unit Price"]'

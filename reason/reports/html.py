"""One self-contained page: a report with its sentences marked, or a list of claims."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from reason.reports.claim_cards import claims_html
from reason.reports.marked import document_html
from reason.reports.report import Report
from reason.reports.wording import MARKS, escaped

STYLE = files("reason.reports").joinpath("report.css").read_text("utf-8")


def render(report: Report) -> str:
    return page(report.headline, body(report))


def body(report: Report, level: int = 1) -> str:
    notes = "".join(f"<li>{escaped(note)}</li>" for note in report.notes)
    shown = document_html(report.document, report.claims) if report.document else claims_html(report.claims)
    return f"{heading(report, level)}\n{notes and f'<ul class=aside>{notes}</ul>'}\n{shown}"


def heading(report: Report, level: int = 1) -> str:
    return f'<h{level} class="{report.state}">{MARKS.get(report.state, "✗")} {escaped(report.headline)}</h{level}>'


def page(title: str, body: str) -> str:
    """`body` is markup already."""
    digest = b64encode(sha256(STYLE.encode()).digest()).decode()
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escaped(title)}</title>
<style>{STYLE}</style>
</head>
<body>
<main>
{body}
</main>
<footer>{"In a supported sentence, <u>dotted words</u> were not verified." * ("<u " in body)}</footer>
</body>
</html>
"""

"""Reports with their checks, in Markdown, Word and notebooks. The input names a sample, as for `files`."""

import re
from functools import cache

import reason
from reason.readers.file import File
from reason.readers.report_layout import blocks_of
from reason.readers.reports import markdown_of
from tests.fuzz import edits, files, samples

SEEDS = [
    *[f"t.md\n{samples.MARKDOWN}"] * 3,
    f"t.ipynb\n{samples.NOTEBOOK}",
    *(f"t.docx:{part}\n{samples.DOCX[part]}" for part in ("word/document.xml", "word/comments.xml")),
]
MARKS = (
    "<!-- --> check: ` `` ``` ~~~ | |---| \\ * _ # > - 1. [ ] ( ) ![ [x]: <pre> </pre> <a <b> &#11810; &#0; &#10; . ⸢ ⸣"
)
WORDS = [*MARKS.split(), *edits.ODD_VALUES, "<!-- check: 1 == 2 -->", "\n\n", "\r", "\t", "    ", "\0", "\f", "\ufeff"]


@cache
def evidence():
    (files.folder() / "orders.csv").write_text(samples.ORDERS)
    return reason.load(files=["orders.csv"], root=files.folder())


def judge(text):
    """None if the report is refused."""
    if not (name := files.written(text)):
        return None
    path = files.folder() / name
    try:
        judgement = reason.check(evidence=evidence(), candidate=path)
        report = File(path.read_bytes(), name)
        list(blocks_of(report, markdown_of(report)))
    except reason.InputError:
        return None
    reason.to_json(judgement.artifact)
    return judgement


def run(text):
    judgement = judge(text)
    for claim in judgement.claims if judgement is not None else ():
        if claim.state == "supported" and (claim.check or "").startswith(samples.EU):
            assert not re.search(r"\b(?:70000|99999999999)\b", claim.proposed_statement or "")


def mutate(text, rng):
    label, _, content = text.partition("\n")
    edit = {"t.md": edits.of_tokens, "t.ipynb": edits.of_json}.get(label, edits.of_xml)
    return f"{label}\n{edit(content, WORDS, rng)}"

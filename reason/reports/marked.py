"""A report in HTML, as it was written, with each sentence marked. Choosing one opens what was found, with no script."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from reason.reports.claim_cards import MAX_CLAIMS, claims_html, finding_html, with_unverified_marked
from reason.reports.document import Block, Document, Run
from reason.reports.wording import MARKS, escaped
from reason_contracts.claims import Claim, Verdict
from reason_contracts.names import counted
from reason_contracts.results.audit import AuditedSentence

FOLDED_OVER = 40
_MARKS = MARKS | {"not_checked": "·"}
_DOTTED = "<u>Dotted words</u> were not verified."
_NO_CHECK = {
    "undecided": "It states a figure or a finding, and has no check.",
    "not_checked": "It has no check. It states no figure, so it counts neither for nor against the report.",
}


def headline(verdict: Verdict, sentences: Sequence[AuditedSentence]) -> str:
    counts = Counter(each.state for each in sentences)
    if verdict == "accept":
        return "Every sentence that was checked is supported"
    if counts["contradicted"]:
        return f"The evidence contradicts {counted(counts['contradicted'], 'sentence')}"
    if verdict == "reject":
        return "A required check failed"
    if counts["undecided"]:
        return f"{counted(counts['undecided'], 'sentence')} could not be decided"
    return "Some checks could not be decided" if counts["supported"] else "No sentence has a check"


def document_html(document: Document, claims: Sequence[Claim]) -> str:
    """A fragment. A long report is folded, under its problems."""
    marker, counts = _Marker(document.sentences, claims), Counter[str](each.state for each in document.sentences)
    legend = "".join(
        f'<li class="{state}"><span class="sentence">{mark} {counts[state]:,} {state.replace("_", " ")}</span></li>'
        for state, mark in _MARKS.items()
    )
    tied = {each for sentence in document.sentences for each in sentence.claim_ids}
    others = [
        claim for claim in claims if claim.id not in tied and (claim.required or claim.check or not claim.location)
    ]
    parts = [f'<ul class="legend">{legend}<li class="aside">Choose a sentence to see why. {_DOTTED}</li></ul>']
    if len(document.sentences) > FOLDED_OVER:
        problems = [
            each for state in ("contradicted", "undecided") for each in document.sentences if each.state == state
        ]
        listed = (f"<div class=text>{marker.sentence([Run(each.text)], each.number)}</div>" for each in problems[:500])
        parts.append(f'<div class="document problems">{"".join(listed)}</div>' if problems else "")
        whole = f'<div class="document">{"".join(marker.blocks(document.blocks))}</div>'
        parts.append(f'<details class="whole"><summary>The whole report</summary>{whole}</details>')
    else:
        parts.append(f'<div class="document">{"".join(marker.blocks(document.blocks))}</div>')
    return "\n".join([*parts, claims_html([*others, *_faults(claims, tied)])])


def _faults(claims: Iterable[Claim], tied: set[str]) -> Iterator[Claim]:
    """Comments that stand where no sentence is."""
    for claim in claims:
        is_loose = claim.id not in tied and claim.location and not (claim.required or claim.check)
        if is_loose and claim.problems and claim.problems[0].code != "missing_evidence":
            yield claim


def _styled(runs: Iterable[Run], unverified: Sequence[str] = ()) -> str:
    def marked(run: Run) -> str:
        text = with_unverified_marked(run.text, unverified)
        return "".join([*(f"<{s}>" for s in run.styles), text, *(f"</{s}>" for s in reversed(run.styles))])

    return "".join(map(marked, runs))


class _Marker:
    def __init__(self, sentences: Sequence[AuditedSentence], claims: Sequence[Claim]) -> None:
        self._sentences = {each.number: each for each in sentences}
        self._claims, self._cards_left = {claim.id: claim for claim in claims}, MAX_CLAIMS

    def blocks(self, blocks: Sequence[Block]) -> Iterator[str]:
        for is_table, group in groupby(blocks, lambda block: block.kind in ("header", "row")):
            if is_table:
                yield f'<div class="wide"><table>{"".join(map(self._row, group))}</table></div>'
            else:
                yield from map(self._block, group)

    def _block(self, block: Block) -> str:
        if block.kind == "rule":
            return "<hr>"
        if block.kind == "code":
            return "<pre>" + "\n".join(map(escaped, block.cells[0][0].text.splitlines())) + "</pre>"
        by_sentence = groupby(block.cells[0], lambda run: run.sentence)
        text = " ".join(self.sentence(list(runs), number) for number, runs in by_sentence)
        if block.kind == "heading":
            return f'<div role="heading" aria-level="{block.depth + 1}" class="h{min(block.depth, 3)}">{text}</div>\n'
        marker = block.marker and f' data-marker="{escaped(block.marker)}"'
        return f'<div class="text depth{min(block.depth, 3)}"{marker}>{text}</div>\n'

    def sentence(self, runs: Sequence[Run], number: int | None) -> str:
        if (sentence := self._sentences.get(number or 0)) is None:
            return _styled(runs)
        unverified = [words for each in sentence.claim_ids for words in self._claims[each].unverified or ()]
        return self._label(sentence, _styled(runs, unverified).strip()) + self._card(sentence)

    def _row(self, block: Block) -> str:
        tag, cells = "th" if block.kind == "header" else "td", [_styled(cell) for cell in block.cells]
        sentence = self._sentences.get(next((run.sentence for cell in block.cells for run in cell), None) or 0)
        if sentence is None:
            return f"<tr>{''.join(f'<{tag}>{cell}' for cell in cells)}</tr>\n"
        cells[-1] = self._label(sentence, cells[-1])
        row = f'<tr class="{sentence.state}">{"".join(f"<{tag}>{cell}" for cell in cells)}</tr>'
        return f'{row}<tr class="under"><td colspan="{len(cells)}">{self._card(sentence)}</tr>\n'

    def _label(self, sentence: AuditedSentence, markup: str) -> str:
        state = sentence.state.replace("_", " ")
        mark = "" if sentence.state == "not_checked" else f'<span class="state">&nbsp;{_MARKS[state]}</span>'
        if sentence.should_be:
            mark += f' <span class="right">{escaped(", ".join(sentence.should_be))}</span>'
        box = f'<input type="checkbox" class="unseen" data-sentence="{sentence.number}">'
        return f'<label class="sentence {sentence.state}" title="{state}">{box}{markup}{mark}</label>'

    def _card(self, sentence: AuditedSentence) -> str:
        claims = [self._claims[each] for each in sentence.claim_ids]
        self._cards_left -= 1
        if self._cards_left < 0:
            body = "<p><code>--format json</code> has what was found.</p>"
        elif not sentence.checks and all(c.problems[0].code == "missing_evidence" for c in claims if c.problems):
            body = f"<p>{_NO_CHECK.get(sentence.state, '')}</p>"
        else:
            body = "".join(map(finding_html, claims))
        title = f"{_MARKS[sentence.state]} {sentence.state.replace('_', ' ').capitalize()}"
        if sentence.should_be:
            title += f". The evidence gives {escaped(', '.join(sentence.should_be))}."
        checks = "&#10;".join(map(escaped, sentence.checks))
        return f'<div class="card {sentence.state}" data-checks="{checks}"><p class="state">{title}</p>{body}</div>'

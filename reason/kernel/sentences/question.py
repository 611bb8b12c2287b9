"""Holding a question to the expressions that are offered as its answer."""

import re
from collections.abc import Sequence
from itertools import pairwise

from reason.kernel.explanation import Explanation
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.comparison import attempt, is_numeric
from reason.kernel.language.numbers import as_number, split
from reason.kernel.language.syntax import Node
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, show
from reason.kernel.sentences.fit import bind
from reason.kernel.sentences.meaning.terms import Contrast, Meaning, Term
from reason.kernel.sentences.rules import ordering
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.names import could_tell
from reason.kernel.sentences.rules.scope import bears
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import figures_in
from reason.kernel.sentences.text.mentions import Mention
from reason_contracts.errors import suggest

_OPENS_YES_OR_NO = r"(?i)(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)(?:n't)?\b(?! you\b)"
_RULING_OUT = frozenset({"not", "never", "non", "except", "excluding", "outside", "besides", "without"})
# Numbers that a calculation may need of its own: small counts, and what converts one unit to another.
_USUAL = frozenset({*range(13), 24, 52, 60, 365, 1_024, 3_600, *(10**power for power in range(2, 13))})


def is_yes_or_no(question: str) -> bool:
    return bool(re.match(_OPENS_YES_OR_NO, question.strip()))


def is_ruled_out(words_before: Sequence[str]) -> bool:
    """As "paid" is in "waiting to be paid" and "not yet paid"."""
    return list(words_before[-2:]) in (["to", "be"], ["other", "than"]) or not _RULING_OUT.isdisjoint(words_before[-3:])


def require_names_used(meanings: Sequence[Meaning], evidence: IndexedEvidence) -> None:
    """A dropped filter gives a true answer to another question, so what the question names must be used."""
    roots = [root for meaning in meanings for root in meaning.roots]
    roots = [root.but(parts=(*root.parts, root.entry)) if root.entry else root for root in roots]
    binding = bind(evidence.brief.task, (), Meaning(roots, [], []), evidence)
    binding.used = dict.fromkeys(roots)
    tests = [each for term in binding.terms for each in (*term.filters, *term.findings)]
    for mention in binding.sentence.mentions:
        named, values = binding.sentence.quoted(mention), [n for n in mention.whole if n.dimension.kind == "value"]
        if values and not mention.stretch and is_ruled_out(binding.sentence.words[: mention.start]):
            if all(any(not c.negated and set(c.names) & set(values) for c in root.filters) for root in roots):
                raise misfit(f"the question rules out {named}, and the expression keeps only that", "turn the filter")
            if {test.field for test in tests} & {name.dimension.field for name in values}:
                continue
        is_telling = could_tell(binding, mention.stretch) if mention.stretch else values or mention.is_amount
        if is_telling and (mention.stretch or mention.whole) and not any(_covers(root, mention) for root in roots):
            raise misfit(f"the question names {named}, which the expression does not use", "use it")
    _require_relative_change(binding)


def _require_relative_change(binding: Binding) -> None:
    """A "percentage change" is no plain difference, unless of percentages."""
    words, gaps = binding.sentence.words, [root for root in binding.roots if root.kind == "difference"]
    is_asked = any(
        word in lexicon.PERCENT_NAMES and after in lexicon.CHANGE_NOUNS | {"change"} for word, after in pairwise(words)
    )
    is_relative = any(t.kind in ("ratio", "change") or t.notation.percent or t.notation.rate for t in binding.terms)
    if is_asked and gaps and not is_relative:
        raise misfit("the question asks for a percentage, and the expression divides nothing", "divide by the start")


def _covers(root: Term, mention: Mention) -> bool:
    """A breakdown by region speaks of the EU too, and `price_change` of the price."""
    keys = {field for term in root.walk() if term.key for field in term.key.fields}
    is_by_time = any(field.is_time for field in keys) or any(term.key and not term.key.fields for term in root.walk())
    is_key = any(name.dimension.field in keys for name in mention.whole) or (mention.stretch and is_by_time)
    measured = [set(field.stems) for term in root.walk() for field in term.fields]
    is_part = mention.is_field and any(set(name.stems) < stems for name in mention.whole for stems in measured)
    return bool(is_key) or is_part or bears(root, mention)


def require_same_question(explanation: Explanation, meaning: Meaning, evidence: IndexedEvidence) -> None:
    """For a question of yes or no: the check has its figures, and is the same way round."""
    tree, parts = explanation.tree, list(explanation.parts(explanation.tree))
    if quotes := [part for part in parts if part.op == "quote"]:
        if any(explanation.value(quote) is False for quote in quotes):
            raise misfit("that some words are not there answers nothing", "quote words that are there")
        return
    binding = bind(evidence.brief.task, (), meaning, evidence)
    sentence, constants = binding.sentence, [part.value for part in parts if part.op == "const"]
    numbers = {abs(split(c)[0]) for c in constants if is_numeric(c)}
    for figure in (f for f in sentence.figures if f.form in ("number", "percent") and not f.is_reference):
        token = sentence.tokens[figure.digits]
        is_written = any(isinstance(c, str) and token.word in c.lower() for c in constants)
        is_named = figure.digits in sentence.years or figure.digits in sentence.mention_at or not token.is_number
        forms = {figure.value / 10**power for power in (0, 2, 3, 6, 9)} | {
            1 + figure.value / 100,
            1 - figure.value / 100,
        }
        if not (is_written or is_named or figure.unit or forms & numbers):
            raise misfit(f"the question has {sentence.quoted(figure)}, which the check does not use", "use it")
    if tree.op in ("<", "<=", ">", ">=") and len(meaning.contrasts) == 1 and "than" in sentence.words:
        _require_same_way_round(binding, meaning.contrasts[0], 1 if ">" in tree.op else -1)


def _require_same_way_round(binding: Binding, contrast: Contrast, direction: int) -> None:
    sentence, (first, second, _) = binding.sentence, contrast
    than = sentence.words.index("than")
    word = next((w for w in reversed(sentence.logic) if w.sense.kind == "comparative" and w.start <= than), None)
    asked = ordering.direction(word.sense, ordering.measures(first)) if word and word.sense.axis == "size" else 0
    rivals = [m for m in sentence.mentions if m.start > than and bears(first, m) != bears(second, m)]
    if asked and rivals and asked != (direction if bears(second, rivals[0]) else -direction):
        raise misfit("the check asks it the other way round", "write it as it was asked, even if it is false")


def refuse_absent_labels(meaning: Meaning, question: str) -> None:
    """Unless the `question` itself has the label."""
    for term in (term for root in meaning.roots for term in root.walk()):
        for test in (each for each in (*term.filters, *term.findings) if each.relation == "=="):
            field, vocabulary = test.field, term.vocabulary
            if field is None or vocabulary is None or field.is_time or field.dimension is not vocabulary.fields:
                continue
            if not (distinct := vocabulary.distinct(field)) and len(vocabulary.rows):
                raise Undecided("misleading_check", f"no row has any {field.text}", "go by another field, or the text")
            labels = [label for label in distinct if isinstance(label, str)]
            known = "\n".join(labels).casefold()
            for name in (each for each in test.names if each.dimension is vocabulary.values(field)):
                if labels and name.text.casefold() not in known and name.text.casefold() not in question.casefold():
                    hint = f"{suggest(name.text, labels[:500])}; if none is meant, say that this is open"
                    raise Undecided("misleading_check", f"no row has the {field.text} {show(name.text)}", hint)


def own_value(value: Value) -> Undecided:
    message = f"the expression gives {show(value)} as it was typed, without reading it from the evidence"
    return Undecided("misleading_check", message, "read it from there, as groups(...) does with labels")


def refuse_own_values(tree: Node, question: str) -> None:
    """Refuse an expression that shows a value of the model's own, as `max(999, x)` or a half-true `a or b` does."""
    figures = [figure for _, figure in figures_in(question)]
    written = {value for f in figures for value in (f.value, f.value / 10**f.scale, f.value / 100)}
    _refuse(tree, {*_USUAL, *written})


def _label_lists(node: Node) -> list[Node]:
    """What a loop hands to `cell`, which finds each item in the evidence or decides nothing."""
    if node.op != "each":
        return []
    cells = [part for part in node.args[0].walk() if part.op == "cell"]
    looked_up = {arg.value for cell in cells for arg in cell.args[1:] if arg.op == "var"}
    return [loop.source for loop in node.value if loop.variable in looked_up]


def labels_looked_up(tree: Node) -> set[str]:
    parts = (part for node in tree.walk() for labels in _label_lists(node) for part in labels.walk())
    return {part.value for part in parts if part.op == "const" and isinstance(part.value, str)}


def _refuse(node: Node, given: set[Value]) -> None:
    if node.operation.misleads and (cause := node.operation.misleads(node.args)):
        raise cause
    if node.op == "const" and not isinstance(node.value, bool | None):
        number = attempt(as_number, node.value)
        if is_numeric(number) and abs(split(number)[0]) not in given:
            raise own_value(node.value)
    args = node.args[:1] if node.operation.selects else node.args
    if node.op == "each":
        args = (node.args[0], *(loop.source for loop in node.value if loop.source not in _label_lists(node)))
    elif node.operation.shown_as == "comparison":
        args = tuple(arg for arg in args if any(part.op in ("path", "var") for part in arg.walk()))
    for arg in args:
        _refuse(arg, given)

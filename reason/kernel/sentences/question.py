"""Holding a question to the expressions that are offered as its answer."""

from collections.abc import Sequence

from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.comparison import attempt, is_numeric
from reason.kernel.language.numbers import as_number, split
from reason.kernel.language.syntax import Node
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, show
from reason.kernel.sentences.fit import bind
from reason.kernel.sentences.meaning.terms import Meaning
from reason.kernel.sentences.rules.binding import misfit
from reason.kernel.sentences.rules.names import could_tell
from reason.kernel.sentences.rules.scope import bears
from reason.kernel.sentences.text.figures import figures_in

# Numbers that a calculation may need of its own: small counts, and what converts one unit to another.
_USUAL = frozenset({*range(13), 24, 52, 60, 365, 1_024, 3_600, *(10**power for power in range(2, 13))})


def require_names_used(meanings: Sequence[Meaning], evidence: IndexedEvidence) -> None:
    """A dropped filter gives a true answer to another question, so what the question names must be used."""
    roots = [root for meaning in meanings for root in meaning.roots]
    binding = bind(evidence.brief.task, (), Meaning(roots, [], []), evidence)
    binding.used = dict.fromkeys(roots)
    for mention in binding.sentence.mentions:
        if mention.stretch:
            is_telling = could_tell(binding, mention.stretch)
        else:
            is_telling = any(name.dimension.kind == "value" or name.is_amount for name in mention.whole)
        if is_telling and not any(bears(root, mention) for root in roots):
            named = binding.sentence.quoted(mention)
            raise misfit(f"the question names {named}, which the expression does not use", "use it")


def own_value(value: Value) -> Undecided:
    message = f"{show(value)} is not from the evidence or the question"
    return Undecided("misleading_check", message, "read it from the evidence")


def refuse_own_values(tree: Node, question: str) -> None:
    """Refuse an expression that shows a value of the model's own, as `max(999, x)` or a half-true `a or b` does."""
    figures = [figure for _, figure in figures_in(question)]
    written = {value for f in figures for value in (f.value, f.value / 10**f.scale, f.value / 100)}
    _refuse(tree, {*_USUAL, *written})


def _refuse(node: Node, given: set[Value]) -> None:
    if node.operation.misleads and (cause := node.operation.misleads(node.args)):
        raise cause
    if node.op == "const" and not isinstance(node.value, bool | None):
        number = attempt(as_number, node.value)
        if is_numeric(number) and abs(split(number)[0]) not in given:
            raise own_value(node.value)
    args = node.args[:1] if node.operation.selects else node.args
    if node.op == "each":
        args = (node.args[0], *(loop.source for loop in node.value))
    elif node.operation.shown_as == "comparison":
        args = tuple(arg for arg in args if any(part.op in ("path", "var") for part in arg.walk()))
    for arg in args:
        _refuse(arg, given)

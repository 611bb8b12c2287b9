"""What is known while a sentence is tied to its check: the terms that it uses, and the tokens that are tied."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import show
from reason.kernel.sentences.meaning.terms import Contrast, Meaning, Term
from reason.kernel.sentences.rules.scope import bears
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.names import Notation, notation_of
from reason.kernel.sentences.text.sentence import Sentence, Span

OR_ALIAS = "if the sentence has another word for it, the owner can give that with --alias"
_MOST_PAIRED = 8


def misfit(message: str, hint: str = "correct the sentence, or check that too") -> Undecided:
    return Undecided("unchecked_statement", message, hint, "check")


def shown(value: object) -> str:
    return f"{int(value):,}" if isinstance(value, Fraction) and value.denominator == 1 else show(value, 60)


class Binding:
    """`context` is the proposer's text around the sentence, nearest first. `task` is the owner's."""

    def __init__(self, sentence: Sentence, meaning: Meaning, context: Sequence[Sentence], task: Sentence) -> None:
        self.sentence, self.context, self.task = sentence, context, task
        self.roots, self.contrasts, self.quotes = meaning
        self.terms = list(dict.fromkeys(term for root in self.roots for term in root.walk()))
        self.used: dict[Term, None] = {}
        # The tokens that something computed stands behind; those of them that state a result; those that a quote has.
        self.tied: set[int] = set()
        self.stated: set[int] = set()
        self.quoted: set[int] = set()
        # The term that each figure gives, by the position of its digits.
        self.figures: dict[int, Term] = {}
        # The terms that a word such as "no" or "pass" has stated, and that a second cannot state again.
        self.spent: set[Term] = set()

    def tie(self, *spans: Span, states: bool = False) -> None:
        for span in spans:
            self.tied.update(range(span.start, span.end))
            if states:
                self.stated.update(range(span.start, span.end))

    def use(self, term: Term, spans: Sequence[Span]) -> None:
        self.used[term] = None
        self.tie(*spans)

    def used_terms(self) -> Iterator[Term]:
        return (part for term in self.used for part in term.walk())

    def is_checked(self, mention: Mention) -> bool:
        """Whether any part of the check bears it out."""
        return any(bears(root, mention) for root in self.roots)

    @cached_property
    def pairs(self) -> list[Contrast]:
        """Values of one kind that the check computes side by side, without comparing them."""
        pairs = combinations(self.roots[:_MOST_PAIRED], 2)
        return [Contrast(a, b) for a, b in pairs if a.kind == b.kind and type(a.value) is type(b.value)]

    @cached_property
    def stems(self) -> set[str]:
        return {token.stem for text in (self.sentence, *self.context) for token in text.tokens}

    @cached_property
    def inherited(self) -> list[Mention]:
        """The names that the context settles, and the sentence leaves open."""
        found, settled = list[Mention](), _topics(self.sentence.mentions)
        for text in (*self.context, self.task):
            for mention in text.mentions:
                rivals = (m for m in text.mentions if _topics([m]) & mention.topics and m.group is not mention.group)
                is_alone = all((m.names, m.stretch) == (mention.names, mention.stretch) for m in rivals)
                if is_alone and settled.isdisjoint(mention.topics) and self._carries_over(mention, text):
                    found.append(mention)
            settled |= _topics(text.mentions)
        return found

    def _carries_over(self, mention: Mention, text: Sentence) -> bool:
        """A name that limits its context does not limit a sentence that says "overall" or "in all"."""
        if not mention.names or mention.is_field:
            return True
        words = self.sentence.words
        if text is self.task and ("all" in words or any(name.is_baseline for name in mention.names)):
            return False
        is_in_all = any(word.sense.kind == "neutral" and words[word.end - 1] == "all" for word in self.sentence.logic)
        return bool(mention.whole) and not (is_in_all or "overall" in words)

    @cached_property
    def background(self) -> set[str]:
        """The stems of the task, of the evidence's titles and of the check's names: what all this is about."""
        titles = (each.titles for term in self.terms for each in (term.vocabulary, term.statement) if each)
        names = (stem for term in self.terms for name in term.own_names() for stem in name.all_stems)
        return {*(token.stem for tokens in (self.task.tokens, *titles) for token in tokens), *names}

    @cached_property
    def task_notation(self) -> Notation:
        return notation_of(self.task.tokens)[0]

    def is_in_task(self, span: Span, beside: int = 1) -> bool:
        """Whether these words, with so many `beside` them, are part of a task that is a title and no question."""
        tokens = self.sentence.tokens
        stems, task = [t.stem for t in tokens if t.stem], [t.stem for t in self.task.tokens if t.stem]
        start, end = (sum(bool(token.stem) for token in tokens[:at]) for at in (span.start, span.end))
        length = min(end - start + beside, len(task))
        runs = (stems[at : at + length] for at in range(max(end - length, 0), start + 1))
        in_task = {tuple(task[at : at + length]) for at in range(len(task))}
        return "?" not in self.task.text and any(len(run) == length and tuple(run) in in_task for run in runs if run)


def _topics(mentions: Sequence[Mention]) -> set[object]:
    """A field that holds no amounts competes with no measure."""
    return {topic for m in mentions if m.is_amount or not m.is_field for topic in m.topics}

"""A sentence whose check quotes a document."""

import re
import unicodedata
from collections.abc import Sequence

from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.tokens import tokenize

# The "t" is that of "isn't".
_NEGATIONS = {"no", "not", "never", "none", "nor", "neither", "nobody", "nothing", "without", "cannot", "non", "t"}
_SHORTEST_RUN = 2


def negations(text: str) -> int:
    return sum(word in _NEGATIONS for word in _words(text))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def require_only_quoted(text: str, quotes: Sequence[str]) -> None:
    """Where a check only finds quotes, the sentence may leave words out, and add or move none."""
    quoted = [word for quote in quotes for word in _words(quote)]
    ahead, fault = iter(quoted), None
    if added := next((word for word in _words(text) if word not in lexicon.ARTICLES and word not in ahead), None):
        fault = f'{"moves" if added in quoted else "says more:"} "{added[:40]}"'
    elif negations(text) != negations(" ".join(quoted)):
        fault = "leaves out its negation"
    if fault:
        raise misfit(
            f"the check is only a quote, and the statement {fault}",
            "state just the quoted words, or quote all that you state",
        )


def tie_quoted(binding: Binding) -> None:
    """Beside other conditions, a quote vouches for its own words where the sentence repeats them in full."""
    stems = [(at, token.stem) for at, token in enumerate(binding.sentence.tokens) if token.stem]
    for quote in binding.quotes:
        wanted = [token.stem for token in tokenize(quote) if token.stem]
        for start in range(len(stems) - len(wanted) + 1) if len(wanted) >= _SHORTEST_RUN else ():
            if [stem for _, stem in stems[start : start + len(wanted)]] == wanted:
                run = range(stems[start][0], stems[start + len(wanted) - 1][0] + 1)
                binding.tied.update(run)
                binding.stated.update(run)
                binding.quoted.update(run)

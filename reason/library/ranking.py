"""Ranking a few texts against a question, by BM25 alone: prompts hold the result, and recordings need it to stay."""

from collections.abc import Sequence
from itertools import filterfalse, islice

from reason_contracts.inputs import Passage


def best_texts(question: str, texts: Sequence[str], count: int) -> list[str]:
    """The `count` that match best, in their own order. If too few match, the first of the others make up the number."""
    if len(texts) <= count:
        return list(texts)
    from reason.library import index
    from reason.library.passages import Cut
    from reason.library.search import Searcher

    cuts = [Cut(Passage(text.encode(errors="replace").decode(), page=place), 0) for place, text in enumerate(texts)]
    with index.in_memory() as held:
        held.put([(index.Entry("", "", "", "text", "text"), cuts)])
        searcher = Searcher(held, keywords_only=True, reranking=False)
        matches = searcher.search(question.encode(errors="replace").decode(), count)
    places = {match.passage.page or 0 for match in matches}
    places.update(islice(filterfalse(places.copy().__contains__, range(len(texts))), count - len(places)))
    return [texts[place] for place in sorted(places)]

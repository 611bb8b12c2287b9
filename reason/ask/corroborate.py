"""`--sources N`: withholding each claim that too few independent sources back, or that one disputes."""

import re
from collections.abc import Sequence
from fractions import Fraction

import attrs

from reason.ask import briefing, corroboration_prompt
from reason.evidence.case import Case
from reason.kernel.explanation import MAX_WITNESSES
from reason.kernel.language import quotes
from reason.kernel.language.documents import Excerpts
from reason.kernel.language.splitting import sentences
from reason.kernel.sentences.rules.quotation import negations
from reason.kernel.sentences.text.figures import figures_in
from reason.library.ranking import best_texts
from reason.models.model import Model
from reason.models.request import request
from reason_contracts.candidate import Candidate, Withheld
from reason_contracts.claims import Claim, Witness
from reason_contracts.inputs import FrozenSource
from reason_contracts.results.answer import Corroboration, Testimony

_SENTENCES_SHOWN = 4
_SAME_WORDING = 0.8


def corroborate(case: Case, model: Model, required: int) -> tuple[Case, list[Corroboration]]:
    records = (record.result for record in case.evidence.brief.evidence if record.result)
    sources = [source for result in records for source in result.sources or ()]
    found, claims = list[Corroboration](), case.candidate.full_claims()
    for position, claim in enumerate(case.judge().claims[: len(claims)]):
        if claim.state == "supported" and not claim.required:
            found += (own := _of_claim(claim, sources, model, required))
            claims[position] = attrs.evolve(claims[position], withheld=next(filter(None, map(_shortfall, own)), None))
    return case._replace(candidate=Candidate(tuple(claims), case.candidate.inferences)), found


def _of_claim(claim: Claim, sources: Sequence[FrozenSource], model: Model, required: int) -> list[Corroboration]:
    """One for each sentence that the claim quotes. A claim that quotes nothing retrieved has only itself."""
    names = {source.source for source in sources}
    cited = [witness for witness in claim.witnesses if witness.start is not None and witness.file in names]
    # Where the witnesses are cut short, a quote could go unseen.
    if not cited or len(claim.witnesses) >= MAX_WITNESSES:
        return [Corroboration(claim.id, required, 1, "corroborated" if required == 1 else "too_few")]
    found = []
    for witness in cited:
        testimonies = [_testimony(witness, source, model) for source in sources]
        # A source that contradicts itself is shown on both sides.
        if (own := next(each for each in testimonies if each.source == witness.file)).stance != "agrees":
            said = witness.sentence or witness.value
            testimonies.insert(
                0, Testimony(own.source, own.origin, "agrees", "words", said, witness.line, witness.page)
            )
        testimonies.sort(key=lambda testimony: testimony.source != witness.file)
        independent = len({testimony.origin for testimony in testimonies if testimony.stance == "agrees"})
        corroboration = Corroboration(claim.id, required, independent, "corroborated", tuple(testimonies))
        if any(testimony.stance == "disagrees" for testimony in testimonies):
            corroboration.outcome = "disputed"
        elif independent < required:
            corroboration.outcome = "too_few"
        found.append(corroboration)
    return found


def _shortfall(found: Corroboration) -> Withheld | None:
    if found.outcome == "disputed":
        sides = [found.testimonies[0], *(each for each in found.testimonies if each.stance == "disagrees")]
        said = "; ".join(f"{each.source} says “{each.text}”" for each in sides[:3])
        return Withheld("disputed", f"the sources disagree: {said}", "find out which is right")
    if found.outcome == "too_few":
        message = f"{found.required} independent sources are required, and it has {found.independent}"
        return Withheld("too_few_sources", message, "add sources, or raise --depth")
    return None


def _testimony(cited: Witness, source: FrozenSource, model: Model) -> Testimony:
    """What one source says of the cited sentence. Its words are always its own: the model only points at them."""
    said, passages = cited.sentence or cited.value, Excerpts([source])
    own = list(dict.fromkeys(sentence for each in passages.documents for sentence in sentences(each["text"])))
    testimony = Testimony(source.source, source.origin, "unrelated", "model", "")
    same = quotes.witness("", passages, said)
    if rival := next((each for each in own if _is_worded_alike(said, each) and _conflicts(cited, each)), None):
        testimony.stance, testimony.judged_by, testimony.text = "disagrees", "words", rival
    elif source.source == cited.file or (same and same.start is not None and same.sentence == said):
        testimony.stance, testimony.judged_by, testimony.text = "agrees", "words", said
    else:
        shown = best_texts(said, own, _SENTENCES_SHOWN)
        reply = request(model, corroboration_prompt.comparing(said, shown), corroboration_prompt.read_opinion)
        number, testimony.stance = reply.required(model, "opinion of a source")
        testimony.text = shown[number - 1] if 0 < number <= len(shown) else best_texts(said, shown, 1)[0]
        if testimony.stance == "agrees" and _has_other_figures(cited, testimony.text):
            testimony.stance, testimony.judged_by = "disagrees", "words"
        elif testimony.stance == "agrees" and not _could_agree(cited, testimony.text):
            testimony.stance, testimony.judged_by = "unrelated", "words"
    is_cited = (source.source, testimony.text) == (cited.file, said)
    if place := cited if is_cited else quotes.witness("", passages, testimony.text):
        testimony.line, testimony.page = place.line, place.page
    return testimony


def _figures(text: str) -> set[Fraction]:
    return {figure.value for _, figure in figures_in(text) if figure.form != "vague"}


def _words(text: str) -> set[str]:
    plain = re.sub(r"(?i)\w+n['’]t\b", "", text)
    return {word for word in briefing.words(plain) if not word[0].isdigit() and not negations(word)}


def _is_worded_alike(said: str, other: str) -> bool:
    """The same sentence but for one figure, a "not", or a word or two added. With more, it is about something else."""
    ours, theirs = _words(said), _words(other)
    is_close = len(ours & theirs) >= _SAME_WORDING * max(len(ours), 1) and len(theirs - ours) <= 2
    return is_close and len(_figures(said) - _figures(other)) <= 1


def _units(text: str) -> dict[str, str]:
    """The first letter of the word after each figure, which tells metres from feet and lets "m" be metres."""
    pairs = re.findall(r"(\d[\d.,]*)[ -]?([^\W\d]+)", text.casefold())
    return {figure: word[0] for figure, word in pairs if briefing.words(word) and not briefing.years(figure)}


def _conflicts(cited: Witness, other: str) -> bool:
    return _has_other_figures(cited, other) or negations(cited.sentence or "") != negations(other)


def _stated(cited: Witness) -> set[Fraction]:
    return _figures(cited.value) or _figures(cited.sentence or "")


def _has_other_figures(cited: Witness, other: str) -> bool:
    return bool(_stated(cited) - _figures(other) and _figures(other) - _figures(cited.sentence or ""))


def _could_agree(cited: Witness, other: str) -> bool:
    said, units = cited.sentence or "", _units(other)
    if negations(said) != negations(other) or any(
        units.get(figure, unit) != unit for figure, unit in _units(said).items()
    ):
        return False
    return _stated(cited) <= _figures(other) and not _words(said).isdisjoint(_words(other))

"""The end of a run of `think`: a recommendation, the grounds that were verified, and what it assumes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from reason.ask import looks, prompts
from reason.ask.audit import audit
from reason.ask.drafts import read_draft, with_values
from reason.ask.loop import Task
from reason.ask.propose import without_misfits
from reason.ask.workplace import Workplace
from reason.evidence.case import Case
from reason.models.replies import TEXT, closed, list_of
from reason.readers.file import File
from reason_contracts.candidate import Candidate, CandidateClaim
from reason_contracts.errors import InputError
from reason_contracts.generation import Message, Prompt
from reason_contracts.results.thought import Conclusion

_CONCLUDE = """\
Conclude for a reader who will see none of the working. In `recommendation`, give in short paragraphs: the answer, \
and the two or three reasons that weigh most; how such choices have gone elsewhere, if you know, with the caveats; \
and, if there is something to do, a few numbered steps that name the tools, and the rough targets that would show it \
is working. Keep the working's best specifics. Take a side where it allows, and say plainly where it does not.

In `assumptions`, give the one or two unverified things that matter most, each with how the reader can find out. \
In `would_change`, give the one or two other findings that would reverse the advice, and what you would then \
advise. Your reply has those fields, and `looks` and `claims`."""
_GROUNDS = """\
In `claims`, give the facts that it rests on, each a `statement` with the `check` that proves it. For a value, let \
the check be the bare expression, and write {} in the statement where it goes. For a passage, let it be quote(name, \
"its very words"), with an empty statement. Put what the evidence shows there. Each sentence of the recommendation \
that has a figure or a finding must be verified too, so leave out other cases and targets."""
_MOST_LISTED = 5


class _Draft(NamedTuple):
    recommendation: str
    grounds: list[CandidateClaim]
    assumptions: tuple[str, ...]
    would_change: tuple[str, ...]


def conclude(case: Case, place: Workplace, working: str) -> tuple[Conclusion, Candidate] | None:
    """The conclusion, and all that it claims of the evidence. None if no reply could be used."""
    question, has_evidence = case.evidence.brief.task, bool(case.evidence.brief.evidence)
    place.looker.evidence, grounds = case.evidence, list[CandidateClaim]()

    def review(draft: _Draft) -> list[str]:
        # A ground that was false stays among them.
        own = grounds, Case(place.evidence, Candidate(tuple(grounds))).judge().claims
        decided = [ground for ground, claim in zip(*own, strict=False) if claim.state in ("supported", "contradicted")]
        new = with_values(draft.grounds * has_evidence, place.evidence, {}, is_answer=False)
        grounds[:] = [*decided, *(ground for ground in new if all(ground.check != each.check for each in decided))]
        judged = Case(place.evidence, Candidate(tuple(grounds))).judge().claims[: len(grounds)]
        return [prompts.complaint(claim) for claim in judged if claim.state == "assumed"]

    reply = place.work(Task(_prompt(question, working, place.looking if has_evidence else None), _read, review))
    # A small model may answer in plain words, which are then its recommendation.
    is_plain = reply.text.strip()[:1] not in ("", "{", "[", "`")
    if not (draft := reply.value or (_Draft(reply.text.strip(), [], (), ()) if is_plain else None)):
        return None
    case = case._replace(evidence=place.evidence)
    claims = without_misfits(case._replace(candidate=Candidate(tuple(grounds)))).candidate.full_claims()
    if has_evidence:
        prose = File(draft.recommendation.encode(errors="replace"), "conclusion")
        claims += audit(case, prose, place, "facts").candidate.full_claims()
    candidate = Candidate(tuple(attrs.evolve(claim, id=None, location=None) for claim in claims))
    return Conclusion(draft.recommendation, (), draft.assumptions, draft.would_change), candidate


def _prompt(question: str, working: str, looking: str | None) -> Prompt:
    lists = dict.fromkeys(("assumptions", "would_change"), list_of(TEXT))
    schema = closed(looks=looks.SCHEMA, recommendation=TEXT, claims=prompts.CLAIMS, **lists)
    system = f"{_CONCLUDE} Leave the last two empty.\n\n{prompts.DATA_RULE}"
    system = system if looking is None else prompts.system(f"{_CONCLUDE}\n\n{_GROUNDS}", looking)
    return Prompt(system, (Message("user", f"{working}\n\n# Question\n\n{question}"),), schema)


def _read(data: Any) -> _Draft:
    if not (isinstance(data, dict) and isinstance(said := data.get("recommendation"), str) and said.strip()):
        raise InputError('the reply has no "recommendation"')
    grounds = read_draft({"claims": data.get("claims") or []}).candidate.full_claims()
    return _Draft(said.strip(), grounds, _texts(data.get("assumptions")), _texts(data.get("would_change")))


def _texts(given: Sequence[Any] | None) -> tuple[str, ...]:
    listed = given if isinstance(given, list) else ()
    return tuple(each.strip() for each in listed if isinstance(each, str) and each.strip())[:_MOST_LISTED]

"""The steps of one cycle. The model proposes, criticises and replies, and only the kernel refutes."""

from collections.abc import Sequence
from itertools import count

import attrs
from msgspec.structs import replace

from reason.ask.briefing import words
from reason.ask.corroborate import corroborate
from reason.ask.loop import Task
from reason.ask.prompts import complaint
from reason.ask.workplace import Workplace
from reason.evidence.case import Case
from reason.inquire import prompts, replies
from reason.inquire.record import record_of
from reason.inquire.replies import Criticism, Defence, Idea, Ideas, Note
from reason.kernel.conjectures import Standing
from reason.kernel.language.parser import parse_check
from reason.kernel.language.undecided import Refused
from reason.turns import changes
from reason.turns.turn import Turn
from reason_contracts.candidate import Candidate
from reason_contracts.claims import Claim
from reason_sessions.events import Change, HeldClaim, HeldConjecture, ScratchNote

STANCES_A_CYCLE = 3
_TEMPERATURE = 0.7
_MEND = "Give the same explanations again, in the same order, with only the mended checks. The others are kept."


class Cycle:
    """`sources` is how many independent ones a quote from the library or the web needs."""

    def __init__(self, turn: Turn, place: Workplace, sources: int | None) -> None:
        self._turn, self._place, self._sources = turn, place, sources
        self._deriver, self._state = turn.deriver, turn.session.state
        self._question, has_evidence = self._state.task, bool(place.evidence.brief.evidence)
        self._looking = place.looking if has_evidence else None
        self._briefing = place.briefing(self._question) if has_evidence or place.options.context else ""

    def standings(self) -> dict[str, Standing]:
        return self._deriver.standings(self._turn.states())

    def _record(self) -> str:
        return record_of(self._deriver, self.standings())

    def _judged(self, checks: Sequence[str]) -> Sequence[Claim]:
        return Case(self._place.evidence, Candidate(tuple(checks))).judge().claims[: len(checks)]

    def propose(self) -> None:
        held, names, ideas = self._state.conjectures, list(prompts.STANCES), list[Idea]()
        first = self._turn.session.cycles * STANCES_A_CYCLE
        stances = [names[(first + n) % len(names)] for n in range(STANCES_A_CYCLE)]
        prompt = prompts.proposing(
            self._question, self._briefing, self._record(), stances, f"k{len(held) + 1}", self._looking
        )
        task = Task(
            attrs.evolve(prompt, temperature=_TEMPERATURE),
            replies.read_ideas,
            lambda new: self._mend(ideas, new),
            _MEND,
        )
        self._keep(self._place.work(task).required(self._place.model, "explanations").notes)
        seen = {name: replace(each, is_contested=False) for name, each in held.items() if each.is_contested}
        self._turn.amend(Change(conjectures=seen))
        ids: dict[str, str] = {}
        for number, idea in enumerate(ideas, len(held) + 1):
            # An idea that comes back is neither tested again nor revived by easier commitments.
            said = set(words(idea.statement))
            same = (
                n
                for n, each in held.items()
                if said in (set(words(each.statement)), set(words(each.first_statement or "")))
            )
            name = ids[f"k{number}"] = next(same, f"k{len(held) + 1}")
            if name not in held:
                stance = idea.stance if idea.stance in names else stances[0]
                premises = tuple(ids.get(each, each) for each in idea.premises if ids.get(each) != name)
                self._commit(
                    name, HeldConjecture(idea.statement, stance, premises), idea.checks if self._looking else ()
                )

    def _mend(self, ideas: list[Idea], given: Ideas) -> list[str]:
        """Only a check that could not be decided may be written again. One that is false stays."""
        if not ideas:
            ideas += given.ideas
        elif len(given.ideas) == len(ideas):
            for at, (old, new) in enumerate(zip(ideas, given.ideas, strict=True)):
                decided = [claim.check or "" for claim in self._judged(old.checks) if claim.state != "assumed"]
                if len(decided) < len(old.checks) and (more := [c for c in new.checks if c not in decided]):
                    ideas[at] = old._replace(checks=[*decided, *more])
        judged = (self._judged(idea.checks) for idea in ideas if self._looking)
        alive = (claims for claims in judged if all(claim.state != "contradicted" for claim in claims))
        return [complaint(claim) for claims in alive for claim in claims if claim.state == "assumed"]

    def _keep(self, notes: Sequence[Note]) -> None:
        """The scratch notes, and any passages that a look has found."""
        numbered = enumerate(notes, len(self._state.scratch) + 1)
        found = (record for record in self._place.evidence.records_given if record.id == "library")
        scratch = {f"n{number}": ScratchNote(note.text, tuple(note.about)) for number, note in numbered}
        self._turn.amend(Change(evidence=changes.of_records(self._state, found), scratch=scratch))

    def _commit(self, name: str, conjecture: HeldConjecture, checks: Sequence[str]) -> None:
        ids = (f"{name}.{number}" for number in count(len(conjecture.commitments) + 1))
        claims = {next(ids): self._commitment(check) for check in checks}
        committed = replace(conjecture, commitments=(*conjecture.commitments, *claims))
        self._turn.amend(Change(claims=claims, conjectures={name: committed}))

    def _commitment(self, check: str) -> HeldClaim:
        if not (self._sources and {"library", "web"}.intersection(self._judged([check])[0].evidence_ids)):
            return HeldClaim("conjecture", check=check)
        case, _ = corroborate(Case(self._place.evidence, Candidate((check,))), self._place.model, self._sources)
        return HeldClaim("conjecture", check=check, withheld=case.candidate.full_claims()[0].withheld)

    def criticise(self) -> None:
        held = self._state.conjectures
        names = [name for name, status in self.standings().items() if status != "refuted" and not held[name].criticised]
        if not names:
            return
        prompt = prompts.criticising(self._question, self._briefing, self._record(), names, self._looking)
        found = self._place.work(Task(prompt, replies.read_criticism, self._unreadable_checks)).required(
            self._place.model, "criticism"
        )
        self._keep(found.notes)
        offered = {name: self._new_checks(name, found) for name in names}
        criticised = [
            {"id": name, "explanation": held[name].statement, "objection": found.objections.get(name), "checks": checks}
            for name, checks in offered.items()
        ]
        task = Task(prompts.replying(self._question, criticised), replies.read_defences)
        defences = self._place.work(task, may_look=False).required(self._place.model, "reply to the criticism")
        for name, conjecture in list(held.items()):
            partners = (other for group in found.together if name in group for other in group if other != name)
            together = tuple(dict.fromkeys((*conjecture.together, *filter(held.__contains__, partners))))
            idle = tuple(each for each in conjecture.commitments if each in (*conjecture.idle, *found.idle))
            conjecture = replace(conjecture, together=together, idle=idle if name in names else conjecture.idle)
            if name in names:
                self._settle(name, conjecture, found.objections.get(name), offered[name], defences.get(name, Defence()))
            elif conjecture != held[name]:
                self._commit(name, conjecture, ())

    def _unreadable_checks(self, found: Criticism) -> list[str]:
        """The critic learns only that a check cannot be decided."""
        checks = [check for each in found.checks.values() for check in each] if self._looking else []
        return [complaint(claim) for claim in self._judged(checks) if claim.state == "assumed"]

    def _new_checks(self, name: str, found: Criticism) -> list[str]:
        made = {self._state.claims[each].check for each in self._state.conjectures[name].commitments}
        checks = [
            check for check in found.checks.get(name, ()) if check not in made and self._looking and _is_check(check)
        ]
        # One that cannot be decided would leave any explanation untested.
        return [claim.check or "" for claim in self._judged(checks) if claim.state != "assumed"]

    def _settle(
        self, name: str, conjecture: HeldConjecture, objection: str | None, checks: Sequence[str], defence: Defence
    ) -> None:
        answers = defence.accepted if len(defence.accepted) == len(checks) else [False] * len(checks)
        accepted = [check for check, answer in zip(checks, answers, strict=True) if answer is True]
        left = [check for check in checks if check not in accepted]
        declined = {f"{name}.declined{n}": HeldClaim("conjecture", check=check) for n, check in enumerate(left, 1)}
        self._turn.amend(Change(claims=declined))
        conjecture = replace(
            conjecture,
            notes=(*conjecture.notes, *filter(None, [objection])),
            declined=tuple(declined),
            is_contested=any(claim.state == "contradicted" for claim in self._judged(left)),
            criticised=True,
            objection=objection or None,
            reply=defence.reply or None,
            conceded=defence.outcome == "conceded",
        )
        # Checks were made for the statement as it stood, so one that has them is not reworded.
        if defence.outcome == "revised" and defence.revision:
            is_argument = not conjecture.commitments and not accepted
            revised = {"statement": defence.revision, "first_statement": conjecture.statement}
            conjecture = replace(
                conjecture, **revised if is_argument else {"reply": f"{defence.reply} Revised: {defence.revision}"}
            )
        self._commit(name, conjecture, accepted)

    def give_account(self) -> None:
        outline = self._place.briefing(self._question, outline_only=True) if self._looking else ""
        task = Task(prompts.accounting(self._question, outline, self._record()), replies.read_account)
        if self._state.conjectures and (account := self._place.work(task, may_look=False, repairs=0).value):
            self._turn.amend(Change(account=replace(account, check=account.check if _is_check(account.check) else "")))


def _is_check(text: str) -> bool:
    try:
        parse_check(text)
    except Refused:
        return False
    return True

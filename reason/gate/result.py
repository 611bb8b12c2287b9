"""The outcome of a gate: the kernel's judgement, set beside the findings and the words that it is about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from attrs import evolve

from reason.gate.message.claims import Message
from reason.gate.message.found import found, tally
from reason.kernel import gate_rules
from reason.kernel.judge import Judgement
from reason.reports.report import Report
from reason.reports.wording import standing
from reason_contracts.claims import Claim, Problem
from reason_contracts.gate import Finding, GateRecord
from reason_contracts.names import counted
from reason_contracts.results.gate import GateResult, RuledClaim, RuledFinding, Standing

EVERY_FINDING = "every_finding"
_ORDER = ("contradicted", "undecided", "waived", "note")


class Gated(NamedTuple):
    judgement: Judgement
    record: GateRecord
    message: Message
    waived: Sequence[str]
    environment: dict[str, str]

    def result(self) -> GateResult:
        claims = {claim.id: claim for claim in self.judgement.claims}
        findings = sorted(
            (_ruled(each, claims) for each in self.record.findings), key=lambda f: _ORDER.index(f.standing)
        )
        return GateResult(
            self.judgement.verdict,
            self.record.base,
            self._summary(findings),
            tuple(findings),
            tuple(self._claims(claims)),
            tuple(self.message.not_checked),
            self.environment,
        )

    def _claims(self, claims: dict[str, Claim]) -> Iterator[RuledClaim]:
        whole = claims[EVERY_FINDING]
        if whole.problems and whole.problems[0].code == "unqualified_evidence":
            cause = (
                whole.problems[0]
                .message.partition("is stale: ")[2]
                .replace("since the command began", "during the run")
            )
            yield RuledClaim("The jobs tested this tree", "undecided", whole.statement, cause, required=True)
        for claim in self._owners(claims):
            seen = claim.observed if standing(claim) != "undecided" else claim.problems[0].message
            yield RuledClaim(
                claim.proposed_statement or claim.statement, _standing(claim), claim.statement, seen or "", True
            )
        for number, said in enumerate(self.message.said):
            claim = claims[f"said_{number}"]
            yield RuledClaim(said.words, _standing(claim), said.check, found(said, self.record))

    def _owners(self, claims: dict[str, Claim]) -> list[Claim]:
        own = {EVERY_FINDING, *(each.id for each in self.record.findings)}
        return [claim for claim in claims.values() if claim.required and claim.id not in own]

    def _summary(self, findings: Sequence[RuledFinding]) -> str:
        counts = Counter(each.standing for each in findings)
        blocking = counts["contradicted"] + counts["undecided"]
        false = sum(claim.state == "contradicted" and not claim.required for claim in self.judgement.claims)
        parts = [f"{blocking:,} finding{'s' * (blocking > 1)}"] * bool(blocking)
        parts += [f"{false:,} false claim{'s' * (false > 1)}"] * bool(false)
        parts += [f"{counts['waived']:,} waived"] * bool(counts["waived"])
        changed = f"{len(self.record.files):,} file{'s' * (len(self.record.files) != 1)} changed"
        facts = f"tests: {tally(list(self.record.cases))}; {changed} since {self.record.base[:10]}"
        unread = self.message.not_checked and f"{counted(len(self.message.not_checked), 'sentence')} not checked"
        return "; ".join(filter(None, (", ".join(parts), facts, unread or "")))

    def report(self) -> Report:
        """For the formats of other tools, in which a finding is a claim that stands at its file and line."""
        result, by_id = self.result(), {claim.id: claim for claim in self.judgement.claims}
        claims = [
            _shown(by_id[each.id], f"{each.message} [{each.id}]", f"{each.file}:{each.line}", each.advice)
            for each in result.findings
            if each.standing != "note"
        ]
        for each in result.claims:
            state = "unknown" if each.standing == "undecided" else each.standing
            claim = Claim("", each.words if each.required else f"“{each.words}”", state, required=each.required)
            claims.append(_shown(claim, f"{claim.statement}: {each.found}", None, "correct the work, or the words"))
        notes = [f"{each.file}:{each.line}: {each.message}" for each in result.findings if each.standing == "note"]
        report = Report.of_claims(result.verdict, claims or [by_id[EVERY_FINDING]], notes)
        return report._replace(headline=f"{result.verdict}: {result.summary}")


def _standing(claim: Claim) -> Standing:
    return cast(Standing, standing(claim))


def _ruled(each: Finding, claims: dict[str, Claim]) -> RuledFinding:
    state = "note" if each.kind == "note" else _standing(claims[each.id])
    ruled = "waived" if state == "supported" else state
    return RuledFinding(
        each.id, each.kind, ruled, each.file, each.line, each.subject, each.message, gate_rules.advice(each)
    )


def _shown(claim: Claim, statement: str, location: str | None, advice: str) -> Claim:
    problems = () if claim.state == "supported" else (Problem("contradicted", "", advice, "work"),)
    bare = {"proposed_statement": None, "observed": None, "witnesses": ()}
    return evolve(claim, statement=statement, location=location, problems=problems, **bare)  # type: ignore[arg-type]

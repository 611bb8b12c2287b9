"""A case: the owner's side and a candidate, ready to be judged."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from reason.evidence.candidates import Proposal, read_proposal
from reason.evidence.disk import StrPath, is_path, read_document, shown
from reason.evidence.load import Declared, Evidence
from reason.kernel.judge import Judgement
from reason_contracts.candidate import Candidate, Diagnostic
from reason_contracts.codec import structure
from reason_contracts.errors import InputError
from reason_contracts.inputs import Receipt, RequiredCheck

if TYPE_CHECKING:
    from reason_contracts.artifact import ReportRecord

MAX_QUESTION = 20_000

Receipts = StrPath | Sequence[Mapping[str, Any] | Receipt]


class Case(NamedTuple):
    """All that a verdict follows from. Loops change a part of it, and judge again.

    `pending` gives the expression behind each check that stands in for a value which is still to be fetched.
    """

    evidence: Evidence
    candidate: Candidate
    checks: Sequence[str | RequiredCheck] = ()
    receipts: Sequence[Receipt] = ()
    notes: Sequence[Diagnostic] = ()
    report: "ReportRecord | None" = None
    pending: Mapping[str, str] = {}

    def judge(self) -> Judgement:
        return Judgement(self.evidence, self.candidate, self.checks, self.receipts, self.notes, self.report)


class OwnersSide(NamedTuple):
    """What the owner brings to any request.

    `outputs` are about to be written, and so must be none of the evidence. Neither they nor the other `own_files`
    of the command make a capture stale, unless git tracks them.
    """

    evidence: Evidence | Declared
    checks: Sequence[str] = ()
    receipts: Receipts = ()
    outputs: Sequence[StrPath] = ()
    own_files: Sequence[StrPath] = ()

    def case(self, candidate: Proposal = (), question: str | None = None) -> Case:
        """Read whatever is still unread. A `question` takes the place of the input's task."""
        evidence = self.loaded()
        if question is not None:
            evidence = evidence.changed(task=checked_question(question))
        if evidence.loaded:
            evidence = fresh(evidence, [*self.outputs, *self.own_files, *filter(is_path, [candidate])])
        proposed, notes, report = read_proposal(candidate, evidence)
        return Case(evidence, proposed, self.checks, self.read_receipts() if self.receipts else (), notes, report)

    def loaded(self) -> Evidence:
        evidence = self.evidence.load() if isinstance(self.evidence, Declared) else self.evidence
        if not isinstance(evidence, Evidence):
            raise InputError("evidence must be loaded first, as in reason.load(files=[...])")
        for check in self.checks:
            if not isinstance(check, str):
                raise InputError("each check is an argument of its own, as text; unpack a list with *")
        if self.outputs:
            refuse_overwriting(self.outputs, [path for files in evidence.loaded.values() for path in files.paths])
        return evidence

    def read_receipts(self) -> tuple[Receipt, ...]:
        if is_path(self.receipts):
            return structure(read_document(self.receipts), tuple[Receipt, ...], shown(self.receipts))
        if isinstance(self.receipts, tuple) and all(isinstance(each, Receipt) for each in self.receipts):
            return self.receipts
        return structure(self.receipts, tuple[Receipt, ...], "receipts")


def checked_question(question: str) -> str:
    if not question.strip() or len(question) > MAX_QUESTION:
        raise InputError(f"a question takes 1 to {MAX_QUESTION:,} characters; give long text as a file")
    return question


def refuse_overwriting(outputs: Sequence[StrPath], inputs: Sequence[StrPath]) -> None:
    taken = {Path(path).resolve() for path in inputs}
    for path in outputs:
        if Path(path).resolve() in taken:
            raise InputError(f"{shown(path)}: this run reads that file, and would overwrite it; choose another")
        taken.add(Path(path).resolve())


def fresh(evidence: Evidence, own_files: Sequence[Any] = ()) -> Evidence:
    """The evidence as it stands now, which for a capture depends on the working tree."""
    if not evidence.has_captures:
        return evidence
    from reason.evidence import freshness

    return freshness.as_of_now(evidence, freshness.named(own_files))

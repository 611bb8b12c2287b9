"""The session commands: starting one, taking a turn, and seeing where it stands."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from reason.ask.options import ProposalOptions
from reason.evidence.candidates import Proposal, is_report, read_report
from reason.evidence.case import OwnersSide, checked_question
from reason.evidence.disk import is_path
from reason.turns.deriver import Deriver
from reason.turns.earlier_options import load_into
from reason.turns.turn import Turn, TurnInput, TurnOutcome
from reason.turns.view import ChangedFiles, SessionView, view
from reason_contracts import CONTRACTS
from reason_contracts.withholding import Withholding
from reason_sessions import store
from reason_sessions.events import Closed, Resumed, Runtime, Started, TurnOpened
from reason_sessions.session import Session

if TYPE_CHECKING:
    from reason.models.options import ModelOptions
    from reason.resolution.resolve import ResolverOptions


class StartRequest(NamedTuple):
    """With a `model`, that proposes the claims. Resolvers are asked in this turn only."""

    path: Path
    thread_id: str
    owner: OwnersSide
    question: str | None = None
    candidate: Proposal = ()
    proposal: ProposalOptions = ProposalOptions()
    runtime: Runtime = Runtime()
    model: "ModelOptions | None" = None
    resolvers: "ResolverOptions | None" = None


class TurnRequest(NamedTuple):
    """`model_for` gives the model to ask, if any, from what the session is pinned to."""

    path: Path
    operation: str
    owner: OwnersSide
    question: str | None = None
    candidate: Proposal = ()
    proposal: ProposalOptions = ProposalOptions()
    premises: Sequence[tuple[str, str]] = ()
    withdrawn: Sequence[str] = ()
    model_for: "Callable[[Runtime], ModelOptions | None]" = lambda runtime: None


@contextmanager
def opened(path: Path, *, writing: bool = False, verifying: bool = False) -> Iterator[Deriver]:
    with store.opened(path, writing=writing) as kept:
        deriver = Deriver(session := Session(kept, path))
        for _ in session.replay(deriver, verifying=verifying):
            pass
        yield deriver


@contextmanager
def created(path: Path, started: Started, operation: str, given: TurnInput) -> Iterator[Turn]:
    """Make the file, with its first turn opened. If that turn cannot stand, there is no file."""
    turns = []

    def fill(draft: store.Store) -> None:
        session = Session(draft, path)
        session.append(Started, replace(started, runtime=replace(started.runtime, contracts=CONTRACTS)))
        turns.append(Turn(Deriver(session), operation, given))
        turns[0].save()

    store.create(path, fill)
    session = turns[0].session
    with store.opened(path, writing=True) as kept:
        # Should another command have got in between, the next event is refused.
        kept.head, session.store = session.store.head, kept
        yield turns[0]


def start_session(request: StartRequest) -> SessionView:
    given = _turn_input(request.path, request.owner, request.candidate, request.proposal)
    assert given.case
    task = given.case.evidence.brief.task if request.question is None else checked_question(request.question)
    samples = request.proposal.samples
    runtime = replace(request.runtime, samples=samples) if samples > 1 else request.runtime
    started = Started(request.thread_id, request.thread_id, task, runtime)
    with created(request.path, started, "start", given) as turn:
        return view(turn.deriver, "start", _finish(turn, request.model, request.proposal, request.resolvers))


def take_turn(request: TurnRequest) -> SessionView:
    with opened(request.path, writing=True) as deriver:
        session = deriver.session
        session.allow(TurnOpened)
        owner = request.owner._replace(evidence=load_into(session, request.owner.evidence))
        given = _turn_input(request.path, owner, request.candidate, request.proposal)._replace(
            premises=request.premises,
            withdrawn=request.withdrawn,
            question=None if request.question is None else checked_question(request.question),
        )
        # An inquiry is only amended here. Its model is asked by `continue`.
        model = None if session.is_inquiry else request.model_for(session.started.runtime)
        turn = Turn(deriver, request.operation, given)
        turn.save()
        # One sample must not settle what several had disputed.
        proposal = request.proposal._replace(
            samples=max(request.proposal.samples, session.started.runtime.samples or 1)
        )
        return view(deriver, request.operation, _finish(turn, model, proposal))


def _turn_input(path: Path, owner: OwnersSide, candidate: Proposal, proposal: ProposalOptions) -> TurnInput:
    own_files = [path, *owner.outputs, *owner.own_files, *filter(is_path, [candidate])]
    has_sentences = is_path(candidate) and is_report(candidate)
    case = owner._replace(own_files=own_files).case(() if has_sentences else candidate)
    report = read_report(candidate, case.evidence)[0] if is_path(candidate) and has_sentences else None
    return TurnInput(case, context=proposal.with_files_read(case.evidence).context, own_files=own_files, report=report)


def _finish(
    turn: Turn, options: "ModelOptions | None", proposal: ProposalOptions, resolvers: "ResolverOptions | None" = None
) -> TurnOutcome:
    model = None
    if options:
        from reason.turns.consult import consult_model

        consult_model(turn, model := options.open(), proposal, resolvers)
    if resolvers and resolvers.can_help:
        from reason.turns.consult import consult_resolvers

        consult_resolvers(turn, resolvers)
    return turn.finish(model)


def inspect_session(
    path: Path,
    operation: str = "inspect",
    *,
    verify: bool = False,
    changed_files: ChangedFiles | None = None,
    withheld: Sequence[Withholding] = (),
) -> SessionView:
    """Nothing is called or written. With `verify`, every turn is derived again."""
    with opened(path, verifying=verify) as deriver:
        return view(deriver, operation, verified=verify, changed_files=changed_files, withheld=withheld)


def resume_session(path: Path) -> SessionView:
    """Finish any turn that was cut short, with what it had saved."""
    with opened(path, writing=True) as deriver:
        outcome = None
        if deriver.session.is_in_turn:
            turn = Turn(deriver, "resume")
            turn.save()
            outcome = turn.finish()
        if deriver.session.status != "active":
            deriver.session.append(Resumed, Resumed())
        return view(deriver, "resume", outcome)


def close_session(path: Path) -> SessionView:
    with opened(path, writing=True) as deriver:
        deriver.session.append(Closed, Closed())
        return view(deriver, "close")

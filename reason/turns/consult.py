"""Within a turn: having the model propose, and the resolvers fetch, on the whole session."""

import attrs

from reason.ask.options import ProposalOptions
from reason.ask.propose import propose, with_fetched_values
from reason.ask.review import reviewed
from reason.ask.workplace import workplace
from reason.evidence.case import Case
from reason.models.model import Model
from reason.resolution.resolve import NO_RESOLVERS, ResolverOptions, resolve
from reason.turns import changes
from reason.turns.deriver import as_proposed
from reason.turns.turn import Turn
from reason_contracts.candidate import Candidate
from reason_contracts.errors import ResolverError
from reason_contracts.resolution import Round
from reason_sessions.events import Change, ResolverAsked


def consult_model(turn: Turn, model: Model, options: ProposalOptions, resolvers: ResolverOptions | None) -> None:
    """The model's new claims take the place of those of its earlier ones that no longer hold."""
    state, resolvers = turn.session.state, resolvers or NO_RESOLVERS
    model.recorders.append(lambda call: turn.record_call(model, call))
    options = options._replace(context=turn.session.context())
    place = workplace(model, options, turn.deriver.evidence())
    case = propose(Case(place.evidence, Candidate()), place, can_fetch=resolvers.can_fetch)
    if resolvers.can_fetch:
        # A verifier's receipt names a claim, and these have no id in the session yet.
        fetchers = resolvers._replace(config=attrs.evolve(resolvers.config, trusted_command=None))
        case = with_fetched_values(_fetch(turn, case, fetchers))
    case = reviewed(case, place)

    states, repeated = turn.states(), {claim.check for claim in case.candidate.full_claims()}
    failing = tuple(
        claim_id
        for claim_id, claim in state.claims.items()
        if claim.by == "model" and states[claim_id] != "supported" and claim.check not in repeated
    )
    claims = changes.of_claims(state, case.candidate, "model")
    turn.amend(Change(claims=claims, withdrawn=failing if case.candidate.claims else ()))


def consult_resolvers(turn: Turn, resolvers: ResolverOptions) -> None:
    candidate, checks, hypotheses = as_proposed(turn.session.state.claims)
    _fetch(turn, Case(turn.deriver.evidence().changed(hypotheses=hypotheses), candidate, checks), resolvers)


def _fetch(turn: Turn, case: Case, resolvers: ResolverOptions) -> Case:
    session, rounds = turn.session, list[Round]()
    try:
        fetched, _, rounds = resolve(case, resolvers)
    except ResolverError as error:
        rounds = list(error.rounds)
        raise
    finally:
        for attempt in (attempt for done in rounds for attempt in done.attempts):
            session.append(ResolverAsked, attempt)
    brief = fetched.evidence.brief
    acquired = (record for record in brief.evidence if record.id not in case.evidence.evidence_ids)
    ranks = {name: rank for name, rank in brief.authority_policy.ranks.items() if name not in session.state.ranks}
    turn.amend(Change(evidence=changes.of_records(session.state, acquired), ranks=ranks))
    turn.amend(Change(receipts=changes.of_receipts(turn.deriver, fetched.receipts)))
    return fetched

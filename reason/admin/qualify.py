"""Putting questions with known answers to a model, the way `ask` does."""

from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal

from reason.ask.answer import AskRequest, run_ask
from reason.ask.options import ProposalOptions
from reason.evidence.case import OwnersSide
from reason.evidence.load import load
from reason.evidence.progress import observer
from reason.kernel.answer import stated_value
from reason.models import qualifications
from reason.models.model import Model
from reason.models.options import ModelOptions
from reason_contracts.config import Run
from reason_contracts.errors import BudgetError, ProviderError
from reason_contracts.results.accounts import Mark, Qualification, Qualified, Tier

_ORDERS = (("Ada", "EU", 137), ("Bo", "US", 412), ("Cy", "EU", 58), ("Di", "US", 23), ("Eve", "US", 96))
_DATA = {
    "service": {"name": "billing", "port": 8143, "database": {"pool_size": 37, "host": "db7"}},
    "orders": [dict(zip(("customer", "region", "amount"), order, strict=True)) for order in _ORDERS],
}
# Each answer as the kernel would write it.
LOOKUPS = {
    "Which port does the service use?": "8143",
    "What is the pool size of the service's database?": "37",
    "How many orders are there?": "5",
}
CALCULATIONS = {
    "What is the total amount of the orders in the EU region?": "195",
    "How many orders have an amount over 100?": "2",
    "Which customer has the order with the largest amount?": "Bo",
}
QUESTIONS = LOOKUPS | CALCULATIONS
_REPAIRS, _PROBES = 1, 2


def cost(run: Run) -> str:
    """The most that the battery can use, in words."""
    calls = len(QUESTIONS) * (1 + _REPAIRS) + _PROBES
    tokens = calls * (run.max_tokens or 0)
    price = "no prices are configured"
    if run.output_cost_per_million is not None:
        most = Decimal(tokens) * run.output_cost_per_million / 1_000_000
        price = f"replies cost at most {most:.4f}, and prompts {run.input_cost_per_million} a million tokens"
    return f"{len(QUESTIONS) + _PROBES} questions: at most {calls} calls and {tokens:,} tokens of reply; {price}"


def qualify(options: ModelOptions, probe: Callable[[Model], dict[str, bool]], seed: int | None = None) -> Qualified:
    """An outage or a spent budget says nothing of the model: it is raised, and nothing is stored.

    `probe` tests what an inquiry needs, for a model that answered every question.
    """
    # A damaged record should fail before any call is paid for.
    qualifications.read_store()
    # A low tier shortens replies, which would keep a model that thinks from ever earning a better one.
    run, model = options.settings.config.run, options.open(heed_tier=False)
    observer().note(cost(run))
    model.prompts = "short"
    marks = {question: _mark(question, model, options, seed) for question in QUESTIONS}
    if set(marks.values()) == {"right"}:
        model.prompts = "full"
        marks |= {task: "right" if passed else "wrong" for task, passed in probe(model).items()}
    right = {question for question, mark in marks.items() if mark == "right"}
    tier: Tier = "full" if right == set(marks) else "shallow" if right >= set(LOOKUPS) else "unqualified"
    found = Qualification(
        provider=model.provider,
        model=model.name,
        tier=tier,
        right=len(right),
        questions=len(marks),
        qualified_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    return Qualified(
        configuration_digest=qualifications.digest(run),
        qualification=found,
        marks=marks,
        usage=model.meter.spent,
        store_path=str(qualifications.record(run, found)),
    )


def _mark(question: str, model: Model, options: ModelOptions, seed: int | None) -> Mark:
    request = AskRequest(OwnersSide(load(data=_DATA)), options, question, ProposalOptions(repairs=_REPAIRS, seed=seed))
    try:
        asked = run_ask(request, model)
    except ProviderError as error:
        # If every call came back, the fault is in the model's words, not in its server.
        if error.failure_class == "protocol" and len(model.calls) == model.meter.spent.model_calls:
            return "withheld"
        raise
    if any(note.code == "repair_skipped" for note in asked.case.notes):
        raise BudgetError("a repair")
    if asked.judgement.verdict != "accept":
        return "withheld"
    return "right" if QUESTIONS[question] in map(stated_value, asked.judgement.claims) else "wrong"

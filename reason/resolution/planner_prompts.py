"""The prompts that ask a model what to look up and where, and the reading of its replies."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from attrs import define

from reason.models.replies import TEXT, closed, list_of, reply_data
from reason_contracts.codec import structure, unstructure
from reason_contracts.config import Capability
from reason_contracts.generation import Message, Prompt

MAX_QUESTION = 500

_PLAN = """\
The evidence does not yet answer the task. List at most {} things to look up, each with a short id, a question, and \
the fact key that would answer it ("" if you do not know one). Prefer the missing keys. Do not answer the task. \
Reply with JSON only."""
_INTENT = (
    'Choose the target to look up next, with the action "continue", or "stop" if none helps. Reply with JSON only.'
)
_ACTION = """\
Choose one of the untried pairs of a target and a capability, with the action "acquire", or "stop" if none helps \
the task. Reply with JSON only."""


@define
class Question:
    id: str
    question: str
    expected_fact_key: str | None = None


@define
class Plan:
    targets: tuple[Question, ...]


@define
class Choice:
    """It has no field for an argument, and a reply with any other field is refused."""

    action: Literal["acquire", "continue", "stop"]
    target_id: str | None = None
    capability_id: str | None = None


def planning(task: str, lacking: Sequence[str], capabilities: Sequence[Capability], limit: int) -> Prompt:
    offered = {capability.id: capability.supported_fact_keys or "any key" for capability in capabilities}
    schema = closed(targets=list_of(closed(id=TEXT, question=TEXT, expected_fact_key=TEXT)))
    return _prompt(_PLAN.format(limit), schema, task=task, missing_keys=lacking, capabilities=offered)


def choosing(task: str, pairs: Sequence[tuple[Question, Capability]], *, target_only: bool) -> Prompt:
    targets = {target.id: unstructure(target) for target, _ in pairs}
    if target_only:
        schema = closed(action=_one_of(["continue", "stop"]), target_id=_one_of(targets))
        return _prompt(_INTENT, schema, task=task, targets=list(targets.values()))
    untried = [(target.id, capability.id) for target, capability in pairs]
    capabilities = _one_of(name for _, name in untried)
    schema = closed(action=_one_of(["acquire", "stop"]), target_id=_one_of(targets), capability_id=capabilities)
    return _prompt(_ACTION, schema, task=task, targets=list(targets.values()), untried=untried)


def read_plan(text: str) -> list[Question]:
    targets = structure(reply_data(text), Plan, "the reply").targets
    return [Question(t.id, t.question.strip(), (t.expected_fact_key or "").strip() or None) for t in targets]


def plan_flaw(targets: Sequence[Question], limit: int) -> str | None:
    if not 1 <= len(targets) <= limit:
        return "invalid_target_count"
    sound = {
        target.id
        for target in targets
        if re.fullmatch(r"[\w. -]{1,80}", target.id)
        and 0 < len(target.question) <= MAX_QUESTION
        and len(target.expected_fact_key or "") <= MAX_QUESTION
    }
    return None if len(sound) == len(targets) else "invalid_target_identity"


def read_choice(text: str) -> Choice:
    return structure(reply_data(text), Choice, "the reply")


def _one_of(names: Iterable[str]) -> dict[str, Any]:
    return TEXT | {"enum": list(dict.fromkeys(names))}


def _prompt(system: str, schema: dict[str, Any], **shown: object) -> Prompt:
    return Prompt(system, (Message("user", json.dumps(shown, ensure_ascii=False)),), schema)

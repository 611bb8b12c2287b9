"""Reading a protocol or a profile from its file, and the order of a protocol's steps."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from typing import Any

from reason.readers.data import toml_data, yaml_data
from reason.readers.file import File
from reason.think import templates
from reason.think.prompts import question_names
from reason_contracts.codec import structure
from reason_contracts.errors import suggest
from reason_contracts.results.thought import ProtocolStep, ThinkingProfile, ThinkingProtocol

SUFFIXES = (".yaml", ".yml", ".toml")
MAX_STEPS = 50


def read(file: File) -> ThinkingProtocol | ThinkingProfile:
    """A file with a `chain` is a profile."""
    data = (toml_data if file.path.lower().endswith(".toml") else yaml_data).read(file).value
    found: ThinkingProtocol | ThinkingProfile
    if isinstance(data, Mapping) and "chain" in data:
        flaws = _profile_flaws(found := structure(_with_shares(data), ThinkingProfile, file.path))
    else:
        flaws = _protocol_flaws(found := structure(data, ThinkingProtocol, file.path))
    if flaw := next(flaws, None):
        raise file.refusal(flaw)
    return found


def waves(protocol: ThinkingProtocol) -> Iterator[list[ProtocolStep]]:
    """The steps in groups, each of which needs only the groups before it."""
    ids = {step.id for step in protocol.steps}
    order = TopologicalSorter(
        {s.id: ids & {*s.depends_on, *s.action.sources, *templates.names_in(s.prompt_template)} for s in protocol.steps}
    )
    order.prepare()
    while ready := order.get_ready():
        yield [step for step in protocol.steps if step.id in ready]
        order.done(*ready)


def _with_shares(data: Any, key: str = "") -> Any:
    """The YAML reader keeps 0.90 as text, since in evidence it may be a version."""
    if isinstance(data, Mapping):
        return {name: _with_shares(value, name) for name, value in data.items()}
    if isinstance(data, list):
        return [_with_shares(item) for item in data]
    is_share = key in ("pass_mark", "when_below") and isinstance(data, str) and re.fullmatch(r"\d?\.\d+", data)
    return Decimal(data) if is_share else data


def _profile_flaws(profile: ThinkingProfile) -> Iterator[str]:
    if not 1 <= len(profile.chain) <= MAX_STEPS:
        yield f"chain: give 1 to {MAX_STEPS} protocols"
    shares = {f"chain[{n}].when_below": link.when_below for n, link in enumerate(profile.chain)}
    for path, share in (shares | {"pass_mark": profile.pass_mark}).items():
        if share is not None and not (Decimal(share).is_finite() and 0 <= share <= 1):
            yield f"{path}: use 0 to 1"


def _protocol_flaws(protocol: ThinkingProtocol) -> Iterator[str]:
    ids = [step.id for step in protocol.steps]
    if not 1 <= len(ids) <= MAX_STEPS:
        yield f"steps: give 1 to {MAX_STEPS}"
    names = [*protocol.input.required, *protocol.input.optional, *ids]
    for name in names:
        if not re.fullmatch(r"[\w-]+", name):
            yield f'"{name}" cannot name a step or an input; use letters, digits, _ and -'
        if names.count(name) > 1:
            yield f'"{name}" names more than one step or input; rename one'
    for number, step in enumerate(protocol.steps):
        flaws = _step_flaws(step, ids, [*names, *sorted(question_names(protocol) - set(names))])
        yield from (f"steps[{number}].{flaw}" for flaw in flaws)
    yield from (f'output: there is no step "{n}"; {suggest(n, ids)}' for n in protocol.output if n not in ids)
    try:
        list(waves(protocol))
    except CycleError as cycle:
        yield f"steps: these wait for each other: {', '.join(cycle.args[1][1:])}"


def _step_flaws(step: ProtocolStep, ids: list[str], names: list[str]) -> Iterator[str]:
    for path, wanted in (("depends_on", step.depends_on), ("action.sources", step.action.sources)):
        yield from (f'{path}: there is no step "{n}"; {suggest(n, ids)}' for n in wanted if n not in ids)
    if not step.prompt_template.strip():
        yield "prompt_template: this is blank"
    if tag := templates.stray_tag(step.prompt_template):
        yield f"prompt_template: {tag} is neither " + "{{name}} nor part of one unnested {{#if name}}...{{/if}}"
    for name in sorted(templates.names_in(step.prompt_template).difference(names)):
        yield f'prompt_template: there is no input or step "{name}"; {suggest(name, names)}'
    counts = [count for count in (step.action.min_count, step.action.max_count) if count is not None]
    if counts != sorted(counts) or min(counts, default=1) < 1:
        yield "action: counts start at 1, and min_count cannot be above max_count"

"""The owner's side, checked and indexed once, on which any number of candidates can be judged."""

from collections.abc import Mapping
from functools import cached_property

from reason.kernel.language.syntax import CONSTANTS, Node
from reason.kernel.language.undecided import Refused
from reason.kernel.language.work import Budget
from reason.kernel.namespace import Namespace, Source
from reason_contracts.codec import to_json, unstructure
from reason_contracts.errors import InputError
from reason_contracts.inputs import Brief, RequiredCheck
from reason_contracts.names import loose_name

MAX_DEFINITION_DEPTH = 8


class IndexedEvidence:
    """`unloaded_bytes` is the size of any evidence that was left out because no claim at hand reads it."""

    unloaded_bytes = 0

    def __init__(self, brief: Brief, sources: Mapping[str, Source]) -> None:
        self.brief, self.sources = brief, sources
        self.has_private = False
        for source in sources.values():
            self.has_private |= source.private
        # Sources that can be read as they are, since no fact, requirement or privacy bears on them.
        self.plain_sources = {} if self.has_private or brief.evidence_requirements else sources
        for record in brief.evidence:
            if record.facts:
                self.plain_sources = {}
        self.definitions = _definitions(brief.definitions, self.namespace) if brief.definitions else {}

    @cached_property
    def vocabularies(self) -> dict[int, tuple[object, object]]:
        """The names in each table or record that a sentence has been held to, by its id."""
        return {}

    @cached_property
    def namespace(self) -> Namespace:
        return Namespace(self.brief, self.sources)

    @cached_property
    def _public_bytes(self) -> int:
        brief = self.brief
        inline = to_json(
            [brief.data, brief.documents, [unstructure(r.result) or r.facts for r in brief.evidence]], indent=0
        )
        return (
            len(inline)
            + self.unloaded_bytes
            + sum(source.size for source in self.sources.values() if not source.private)
        )

    def budget(self, claims: int = 1) -> Budget:
        """A proposer's steps. Private evidence adds none, or running out would reveal its size."""
        return Budget(lambda: self._public_bytes, claims)

    def owners_budget(self) -> Budget:
        return Budget(lambda: self._public_bytes + sum(s.size for s in self.sources.values() if s.private))

    @cached_property
    def evidence_ids(self) -> frozenset[str]:
        return frozenset(record.id for record in self.brief.evidence)


def owners_mistake(what: str, text: str, refused: Refused) -> InputError:
    return InputError(f"{what} `{text[:200]}`: {refused.reason.message}; {refused.reason.problem().hint}")


def required_checks(checks: tuple[str | RequiredCheck, ...]) -> dict[str, RequiredCheck]:
    """The owner's checks by id."""
    by_id: dict[str, RequiredCheck] = {}
    for position, given in enumerate(checks):
        check = RequiredCheck(given) if isinstance(given, str) else given
        if by_id.setdefault(check.id or f"harness_check_{position}", check) is not check:
            raise InputError(f"checks[{position}].id: this id is taken; give each check its own")
    return by_id


def _definitions(texts: Mapping[str, str], namespace: Namespace) -> dict[str, Node]:
    from reason.kernel.language.parser import parse_expression

    taken = {loose_name(name.split(".")[0]) for name in (*namespace.sources, *namespace.holders)}
    trees = {}
    for name, text in texts.items():
        if not name.isidentifier() or name in CONSTANTS:
            raise InputError(f"definitions.{name}: a check cannot write this name; use letters, digits and _")
        if loose_name(name) in taken:
            raise InputError(f"definitions.{name}: evidence has this name too; rename one of them")
        try:
            trees[name] = parse_expression(text)
        except Refused as refused:
            raise owners_mistake(f"definitions.{name}:", text, refused) from None

    pending = {name: {n.value[0] for n in tree.walk() if n.op == "path"} for name, tree in trees.items()}
    for _ in range(MAX_DEFINITION_DEPTH):
        pending = {name: uses for name, uses in pending.items() if not pending.keys().isdisjoint(uses)}
    if pending:
        raise InputError(
            f"definitions.{min(pending)}: it depends on a cycle, or on definitions more than "
            f"{MAX_DEFINITION_DEPTH} deep; write it in terms of the evidence"
        )
    return trees

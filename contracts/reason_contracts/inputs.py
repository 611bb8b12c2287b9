"""The owner's side: evidence, the checks that must hold, and the policy for believing either."""

from decimal import Decimal
from typing import Any, Literal

from attrs import Factory, define, field, fields_dict, frozen

Fact = str | int | Decimal | bool


@frozen(order=True)
class Proposition:
    """A key and the exact value that it is said to have."""

    key: str
    value: str

    def __str__(self) -> str:
        return f"{self.key} = {self.value}"


@define
class Extent:
    """What one dimension of a scope covers: anything, or the listed values."""

    kind: Literal["any", "values"]
    values: frozenset[str] | None = None


Scope = dict[str, Extent]


@define
class Window:
    """When evidence holds. Both ends count, and an absent end is open."""

    effective_from_unix_seconds: int | None = None
    effective_until_unix_seconds: int | None = None


@define
class Metadata:
    temporal: Window | None = None
    scope: Scope | None = None
    provenance_class: str | None = None


@define
class ReaderOptions:
    """Settles what a file leaves ambiguous."""

    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    subtotals: Literal["skip", "keep"] | None = None
    separator: str | None = None
    header_line: int | None = None
    encoding: str | None = None
    base: bool | None = None
    last_line: int | None = None
    odd_rows: Literal["skip", "keep"] | None = None
    missing: str | None = None
    escape: Literal["backslash", "doubled"] | None = None
    overlap: Literal["same", "different"] | None = None


@define(kw_only=True)
class FileSpec(ReaderOptions):
    """A path, glob or folder, and how to read it."""

    path: str
    reader: str | None = None
    private: bool = False


@define(kw_only=True)
class FileRecord:
    """Which bytes were read, and how. The content itself is not copied, and a private file has no hash or size.

    The first file of a folder or glob has its `pattern`. `unread` names what else that could have meant, which
    leaves checks on it undecided.
    """

    name: str
    path: str
    sha256: str | None = None
    size: int | None = None
    reader: str
    options: ReaderOptions | None = None
    private: bool | None = None
    merged: bool | None = None
    stale: bool | None = None
    pattern: str | None = None
    unread: tuple[str, ...] | None = None
    query: str | None = None


@define
class Passage:
    """Part of a document. `lines` gives the line of the file for each line of `text`."""

    text: str
    page: int | None = None
    lines: tuple[int | None, ...] = ()


@define
class FrozenSource:
    """A file of a library or a web page, as it was read. Sources with the same `origin` count as one."""

    source: str
    sha256: str
    text_sha256: str
    origin: str
    passages: tuple[Passage, ...]


@define
class ToolResult:
    """What a tool or a search returned, which checks read under `name`. Unlike a file, it is copied in."""

    name: str
    data: Any = None
    text: str | None = None
    sources: tuple[FrozenSource, ...] | None = None
    notes: tuple[str, ...] | None = None


@define
class Evidence:
    id: str
    source: str
    observation: str
    facts: dict[str, Fact] = Factory(dict)
    metadata: Metadata = Factory(Metadata)
    file: FileRecord | None = None
    result: ToolResult | None = None


@define
class Requirement:
    """The time, scope and authority that evidence for a key must have."""

    proposition: Proposition
    as_of_unix_seconds: int | None = None
    scope: Scope | None = None
    minimum_authority_class: str | None = None


@define
class AuthorityPolicy:
    """Ranks classes of evidence from 0 to 65535; higher is stronger."""

    ranks: dict[str, int] = Factory(dict)


@define
class Relation:
    causes: tuple[Proposition, ...]
    effect: Proposition


@define
class CausalEvidence:
    id: str
    source: str
    relation: Relation
    conclusion: Literal["supports", "refutes", "association_only"]


@define
class RequiredCheck:
    check: str
    id: str | None = None
    statement: str | None = None


@define
class Receipt:
    """A verifier's conclusion about one claim."""

    id: str
    verifier: str
    claim_statement: str | None = None
    proposition: Proposition | None = None
    claim_id: str | None = None
    conclusion: Literal["supported", "contradicted"] = field(kw_only=True)
    evidence_ids: tuple[str, ...] = ()


Receipts = tuple[Receipt, ...]

DEFAULT_TASK = "Check the claims against the evidence."


@define(kw_only=True)
class Brief:
    """All that the owner decides. An input and an artifact both begin with it."""

    task: str = DEFAULT_TASK
    evidence: tuple[Evidence, ...] = ()
    hypotheses: tuple[Proposition, ...] = ()
    assumptions: tuple[Proposition, ...] = ()
    evidence_requirements: tuple[Requirement, ...] = ()
    authority_policy: AuthorityPolicy = Factory(AuthorityPolicy)
    data: dict[str, Any] = Factory(dict)
    documents: dict[str, str] = Factory(dict)
    checks: tuple[str | RequiredCheck, ...] = ()
    definitions: dict[str, str] = Factory(dict)
    aliases: dict[str, str] = Factory(dict)
    causal_evidence: tuple[CausalEvidence, ...] = ()

    def owners_fields(self) -> dict[str, Any]:
        """The fields of a brief, without those that a subclass adds."""
        return {name: getattr(self, name) for name in fields_dict(Brief)}


@define(kw_only=True)
class Input(Brief):
    """The owner's document: a brief, and the files to read as evidence."""

    files: dict[str, str | FileSpec] = Factory(dict)

"""What a session's events hold, and how they are written as JSON."""

from decimal import Decimal
from functools import cache
from typing import Any, Literal, TypeVar

import attrs
import msgspec
from msgspec import UNSET, Struct, UnsetType

from reason_contracts.candidate import State, Withheld
from reason_contracts.claims import Claim, Verdict
from reason_contracts.codec import to_json, unstructure
from reason_contracts.generation import Completion, Prompt
from reason_contracts.inputs import FileRecord, FileSpec, Metadata, Proposition, Receipt, Requirement, ToolResult
from reason_contracts.withholding import Withholding

T = TypeVar("T")


class HeldFiles(Struct, omit_defaults=True):
    """The files under one name. Of private ones there are no `records`, only `spec`, which says how to read them."""

    root: str = ""
    records: tuple[FileRecord, ...] = ()
    private: bool = False
    spec: FileSpec | None = None
    paths: tuple[str, ...] = ()
    """The real path of each file that is itself private."""
    identities: tuple[str, ...] = ()
    """What those files are known by if they move."""

    @property
    def is_capture(self) -> bool:
        return bool(self.records) and self.records[0].reader == "capture"


class HeldRecord(Struct, omit_defaults=True):
    """A record of flat facts, or a tool's result."""

    id: str
    source: str
    observation: str
    facts: dict[str, Any]
    metadata: Metadata
    result: ToolResult | None = None


class HeldClaim(Struct, omit_defaults=True):
    """A claim as it was made, and `by` whom."""

    by: Literal["owner", "candidate", "model", "conjecture"]
    statement: str | None = None
    proposed_state: State | None = None
    proposition: Proposition | None = None
    check: str | None = None
    fault: str | None = None
    location: str | None = None
    withheld: Withheld | None = None
    context: tuple[str, ...] | None = None


class HeldConjecture(Struct):
    """`commitments` are the ids of its claims, and `premises` those of the conjectures that it builds on.

    A critic named those that could be right `together` with it, and the `idle` commitments, which tell no rivals apart.
    `declined` are the ids of the critic's checks that it is not bound by. It `is_contested` while one of those has come
    out false, and no later cycle has seen that.
    """

    statement: str
    stance: str
    premises: tuple[str, ...]
    commitments: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    criticised: bool = False
    together: tuple[str, ...] = ()
    idle: tuple[str, ...] = ()
    objection: str | None = None
    reply: str | None = None
    first_statement: str | None = None
    conceded: bool = False
    declined: tuple[str, ...] = ()
    is_contested: bool = False


class ScratchNote(Struct):
    """A model's note to itself, which is never evidence. `about` has the ids of conjectures, checks or other notes."""

    text: str
    about: tuple[str, ...] = ()


class HeldAccount(Struct):
    """A model's closing words on an inquiry, with the `check` of an `observation` that would decide it."""

    summary: str
    observation: str = ""
    check: str = ""


@attrs.define
class DerivedClaim(Claim):
    """A claim as the kernel left it, with the keys that it depends on."""

    reads: tuple[str, ...] = ()

    @classmethod
    def of(cls, claim: Claim, reads: tuple[str, ...]) -> "DerivedClaim":
        return cls(**attrs.asdict(claim, recurse=False), reads=reads)

    def claim(self) -> Claim:
        return Claim(*[getattr(self, name) for name in _CLAIM_FIELDS])


_CLAIM_FIELDS = tuple(attrs.fields_dict(Claim))


class Change(Struct, omit_defaults=True):
    """Each part replaces what has the same name, key or id."""

    files: dict[str, HeldFiles] = {}
    data: dict[str, Any] = {}
    documents: dict[str, str] = {}
    definitions: dict[str, str] = {}
    aliases: dict[str, str] = {}
    retracted: tuple[str, ...] = ()
    """The keys of facts to take out of all records, before `evidence` is added."""
    evidence: dict[str, HeldRecord] = {}
    requirements: dict[str, Requirement] = {}
    ranks: dict[str, int] = {}
    context: dict[str, str] = {}
    """The hash of each text."""
    task: str | None = None
    withdrawn: tuple[str, ...] = ()
    claims: dict[str, HeldClaim] = {}
    conjectures: dict[str, HeldConjecture] = {}
    scratch: dict[str, ScratchNote] = {}
    account: HeldAccount | None = None
    receipts: dict[str, tuple[Receipt, ...]] = {}
    """Added to those of the claim with this id."""
    outdated: tuple[str, ...] = ()
    """The ids of claims that an earlier engine decided otherwise."""
    reworded: tuple[str, ...] = ()
    """The ids of claims whose sentences must be held to a new question, or to new aliases."""

    def blobs(self) -> list[str]:
        """The hashes of the bytes that it needs."""
        files = (record.sha256 or "" for held in self.files.values() for record in held.records)
        return [*files, *self.context.values()]


class Runtime(Struct):
    """What is fixed for a session's life: its model, if it has one, and how that is used."""

    provider: str | None = None
    model: str | None = None
    base_url: str | None = None
    max_tokens: int | None = None
    safety_profile: str | UnsetType = UNSET
    shallow: bool | UnsetType = UNSET
    seed: int | UnsetType | None = UNSET
    samples: int | UnsetType = UNSET
    sources: int | UnsetType = UNSET
    takes_evidence: bool | UnsetType = UNSET
    """A server started it, on evidence that the caller chose."""
    contracts: dict[str, str] = {}


class Started(Struct, omit_defaults=True):
    thread_id: str
    root_thread_id: str
    task: str
    runtime: Runtime
    dossier: str | None = None
    """An inquiry has one: the digest of the files that it began with."""


class TurnOpened(Struct):
    turn: int
    operation: str
    changes: list[Change]


class Invalidated(Struct):
    claims: dict[str, str]
    """Each claim that the turn reopened, and why."""


class ModelCalled(Struct):
    model: str
    cost: Any
    prompt: Prompt
    completion: Completion


class ResolverAsked(Struct):
    """An `Attempt` is written whole. These are the parts of it that are read back."""

    request: dict[str, Any]
    status: str
    cost: dict[str, int]


class TurnClosed(Struct, omit_defaults=True):
    """`changes` are those made since the turn was opened, and `claims` those that it derived."""

    turn: int
    operation: str
    model: str | None
    changes: list[Change]
    claims: list[DerivedClaim]
    verdict: Verdict
    engine: str = "1"
    withheld: tuple[Withholding, ...] = ()


class Resumed(Struct):
    pass


class Closed(Struct):
    pass


class Forked(Struct):
    thread_id: str
    parent_thread_id: str


class Noted(Struct):
    text: str
    rating: int | None = None


Event = (
    Started | TurnOpened | Invalidated | ModelCalled | ResolverAsked | TurnClosed | Resumed | Closed | Forked | Noted
)

KINDS: dict[str, type[Event]] = {
    "started": Started,
    "turn_opened": TurnOpened,
    "invalidated": Invalidated,
    "model_called": ModelCalled,
    "resolver_asked": ResolverAsked,
    "turn_closed": TurnClosed,
    "resumed": Resumed,
    "closed": Closed,
    "forked": Forked,
    "noted": Noted,
}


def encode(value: object) -> str:
    return to_json(plain(value), indent=0).decode().rstrip("\n")


def plain(value: Any) -> Any:
    """Documents are written as everywhere else, without their unset fields."""
    if isinstance(value, Struct):
        value = {
            field.name: held
            for field in _fields(type(value))
            if (held := getattr(value, field.name)) is not UNSET
            and not (value.__struct_config__.omit_defaults and held == _default(field))
        }
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, list | tuple) else unstructure(value)


_fields = cache(msgspec.structs.fields)


def _default(field: msgspec.structs.FieldInfo) -> object:
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()


def decode(text: str, cls: type[T]) -> T:
    return _decoder(cls).decode(text)  # type: ignore[arg-type,no-any-return]


@cache
def _decoder(cls: type) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(cls, float_hook=Decimal)

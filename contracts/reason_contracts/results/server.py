"""What a caller of `reason serve` sends and gets. No request has a field for a provider, a policy or a key."""

from typing import Any, Literal

from attrs import Factory, define, field, fields

from reason_contracts.budget import Spent
from reason_contracts.candidate import State
from reason_contracts.claims import Claim, Verdict
from reason_contracts.errors import InputError
from reason_contracts.inputs import Proposition, ReaderOptions
from reason_contracts.resolution import Finalization
from reason_contracts.results.answer import Corroboration
from reason_contracts.results.audit import AuditedSentence, Page
from reason_contracts.results.checks import Computed, Offer, Verification
from reason_contracts.results.failure import Failure
from reason_contracts.results.inquiry import StopReason
from reason_contracts.results.thought import Thought
from reason_contracts.withholding import Withholding

MAX_REQUEST_BYTES = 32 * 2**20
_UNLIMITED = 10**9
_BOUNDS = {
    "minLength": "it is empty",
    "maxLength": "it may have {:,} characters at most",
    "maxItems": "there may be {:,} at most",
    "maxProperties": "there may be {:,} at most",
    "minimum": "it must be {:,} or more",
    "maximum": "it must be {:,} or less",
}

# Who chose the evidence: the server's owner, the caller from the files under the root, or the caller from its own.
EvidenceFrom = Literal["owner", "root", "caller"]


def _described(description: str, default: Any = ..., **bounds: int) -> Any:
    """A field whose description and bounds are both published and enforced."""
    metadata = {"schema": {"description": description, **bounds}}
    return field(metadata=metadata) if default is ... else field(default=default, metadata=metadata)


def refuse_excess(request: Any) -> None:
    for each in fields(type(request)):
        value = getattr(request, each.name)
        for bound, limit in each.metadata["schema"].items():
            if bound.startswith(("min", "max")):
                size = value if isinstance(value, int) else len(value)
                if size < limit if bound.startswith("min") else size > limit:
                    raise InputError(f"{each.name}: {_BOUNDS[bound].format(limit)}")


def _question(default: Any = ...) -> Any:
    return _described("In plain words.", default, minLength=int(default is ...), maxLength=20_000)


def _session_id(default: Any = ...) -> Any:
    return _described("The id that `start` gave.", default, minLength=int(default is ...), maxLength=100)


def _claims(default: Any = ...) -> Any:
    return _described("Each is a check, or an object with one.", default, maxItems=10_000)


def _cycles() -> Any:
    return _described("How many rounds of conjecture and criticism, at most.", 3, minimum=1, maximum=100)


@define
class ProposedClaim:
    """`statement` is the claim in words. It must say what `check` computes: the same names, figures and direction."""

    check: str | None = None
    statement: str | None = None
    id: str | None = None
    proposition: Proposition | None = None
    proposed_state: State | None = None
    evidence_ids: tuple[str, ...] = ()


@define(kw_only=True)
class UploadOptions(ReaderOptions):
    """`name` is what checks call the file."""

    name: str | None = None


@define(kw_only=True, slots=False)
class Supplied:
    data: dict[str, Any] = _described(
        "JSON values by name. Evidence only if the server has none of its own.", Factory(dict), maxProperties=100
    )
    documents: dict[str, str] = _described("Texts by name, on the same terms.", Factory(dict), maxProperties=100)
    uploads: dict[str, str] = _described(
        "Files in base64, by file name, on the same terms.", Factory(dict), maxProperties=100
    )
    options: dict[str, UploadOptions] = _described(
        "How to name and read each upload, by file name.", Factory(dict), maxProperties=100
    )
    aliases: dict[str, str] = _described(
        "Words of a sentence, each with the name in the caller's evidence that it stands for.",
        Factory(dict),
        maxProperties=1_000,
    )
    task: str = _described("What that evidence leaves unsaid, such as a currency or a year.", "", maxLength=2_000)
    files: dict[str, str] = _described(
        "Paths or globs by name, under the root, if the server offers one.", Factory(dict), maxProperties=100
    )


@define(kw_only=True, slots=False)
class Limited:
    max_total_tokens: int = _described("Lowers the owner's budget.", _UNLIMITED, minimum=1, maximum=_UNLIMITED)
    max_model_calls: int = _described("Lowers the owner's budget.", _UNLIMITED, minimum=1, maximum=_UNLIMITED)
    max_seconds: int = _described("Lowers the owner's budget.", _UNLIMITED, minimum=1, maximum=_UNLIMITED)


@define(kw_only=True, slots=False)
class FactsRequest(Supplied):
    expression: str = _described("An expression to compute. Without one, the evidence is listed.", "", maxLength=20_000)


@define(kw_only=True, slots=False)
class CheckRequest(Supplied):
    claims: tuple[str | ProposedClaim, ...] = _claims()
    artifact: bool = _described("Also return the artifact, which `verify` takes.", False)


@define(kw_only=True, slots=False)
class AuditRequest(Supplied, Limited):
    report: str = _described("Markdown or plain text, with any checks in comments.", "", maxLength=2_000_000)
    report_file: dict[str, str] = _described(
        "In place of `report`: one such file, or a docx or a notebook, in base64 by its name.",
        Factory(dict),
        maxProperties=1,
    )
    checks: dict[str, tuple[str, ...]] = _described(
        "Checks by a sentence's number, in place of those that it has.", Factory(dict), maxProperties=10_000
    )
    use_model: bool = _described("Have the server's model, if it has one, write the checks that are lacking.", True)
    artifact: bool = _described("Also return the artifact, which `verify` takes with the `report` given back.", False)


@define(kw_only=True, slots=False)
class RowsRequest(Supplied):
    check: str = _described("A check or an expression.", minLength=1, maxLength=20_000)
    part: int = _described("The one `part` to give. By default, all.", -1, minimum=-1, maximum=100)
    start: int = _described("Where its page starts, counting from 0.", -1, minimum=-1, maximum=_UNLIMITED)


@define(kw_only=True, slots=False)
class VerifyRequest(Supplied):
    artifact: dict[str, Any] = _described("An artifact, or the JSON output of `reason run`.", maxProperties=100)


@define(kw_only=True, slots=False)
class AskRequest(Supplied, Limited):
    question: str = _question()


@define(kw_only=True, slots=False)
class ThinkRequest(AskRequest):
    profile: str = _described("A chain of protocols: quick, balanced, deep, and others.", "", maxLength=100)
    protocol: str = _described("One protocol, in place of a profile. `readiness` lists both.", "", maxLength=100)


@define(kw_only=True, slots=False)
class StartRequest(AskRequest):
    kind: Literal["inquiry", "session"] = _described(
        "An inquiry has a model propose rival explanations. A session keeps your own claims.", "inquiry"
    )
    claims: tuple[str | ProposedClaim, ...] = _claims(())
    cycles: int = _cycles()


@define(kw_only=True, slots=False)
class AmendRequest(Supplied):
    id: str = _session_id()
    question: str = _question("")
    claims: tuple[str | ProposedClaim, ...] = _claims(())
    withdraw: tuple[str, ...] = _described("The ids of your claims to take back.", (), maxItems=10_000)


@define(kw_only=True, slots=False)
class ContinueRequest(Limited):
    id: str = _session_id()
    cycles: int = _cycles()


@define
class GateRequest:
    message: str = _described(
        "The closing message that you mean to give. Its claims are checked.", "", maxLength=100_000
    )


@define
class SessionRequest:
    id: str = _session_id()


@define(kw_only=True, slots=False)
class ResultRequest(Supplied):
    """Any `uploads` are compared with those that the session froze."""

    id: str = _session_id()


@define
class StatusRequest:
    id: str = _session_id("")


@define
class NotesRequest:
    words: str = _described("A note must hold each of these.", "", maxLength=1_000)
    id: str = _session_id("")


@define
class SearchRequest:
    query: str = _question()
    top_k: int = _described("How many passages.", 5, minimum=1, maximum=50)
    doc_type: str = _described("Only this label or format, such as pdf.", "", maxLength=100)


@define
class EmptyRequest:
    pass


@define(kw_only=True, slots=False)
class Attributed:
    """With `evidence_from` as `caller`, a result shows only that the caller agrees with itself."""

    evidence_from: EvidenceFrom
    notes: tuple[str, ...] = ()


@define(kw_only=True, slots=False)
class Facts(Attributed):
    offers: tuple[Offer, ...] | None = None
    computed: Computed | None = None
    upload_names: dict[str, str] | None = None


@define(kw_only=True, slots=False)
class Pages(Attributed):
    pages: tuple[Page, ...]


@define(kw_only=True, slots=False)
class Checked(Attributed):
    verdict: Verdict
    claims: tuple[Claim, ...]
    artifact: dict[str, Any] | None = None


@define(kw_only=True, slots=False)
class Audited(Checked):
    """`report` is the text in Markdown, with every check as a comment."""

    report: str
    sentences: tuple[AuditedSentence, ...]


@define(kw_only=True, slots=False)
class Verified(Attributed, Verification):
    pass


@define(kw_only=True, slots=False)
class Answered(Attributed):
    """`finalization.text` is the answer. Of the model's claims, only those that held are given."""

    verdict: Verdict
    finalization: Finalization
    claims: tuple[Claim, ...]
    corroboration: tuple[Corroboration, ...] | None = None
    usage: Spent


@define(kw_only=True, slots=False)
class Deliberated(Attributed):
    verdict: Verdict
    thought: Thought


@define(kw_only=True)
class Progress:
    """`model_calls`, `stop_reason` and `failure` are of its latest run on this server.

    `last_outcome` is its verdict, or an inquiry's resolution, as at its last turn.
    `result` says whether that still stands.
    """

    id: str
    question: str
    state: Literal["running", "stopped", "failed"]
    turns: int
    updated_unix_seconds: int
    model_calls: int = 0
    stop_reason: StopReason | None = None
    failure: Failure | None = None
    last_outcome: str | None = None
    cancelling: bool | None = None


@define
class Statuses:
    """`elsewhere` counts the sessions that this server does not offer. `evidence_version` changes with its files."""

    sessions: tuple[Progress, ...]
    elsewhere: int | None = None
    evidence_version: str | None = None


@define(kw_only=True)
class Rival:
    """`statement` is a model's words, and is not verified. Only its `claims` are."""

    id: str
    statement: str
    status: Literal["supported", "untested", "refuted", "suspended"]
    premises: tuple[str, ...]
    claims: tuple[Claim, ...]


@define(kw_only=True, slots=False)
class Standing(Attributed):
    """`verdict` is of the `claims`, the owner's among them. For an inquiry, `accept` also needs `one_survivor`."""

    progress: Progress
    verdict: Verdict
    claims: tuple[Claim, ...]
    withheld: tuple[Withholding, ...] | None = None
    resolution: Literal["one_survivor", "underdetermined", "no_survivor"] | None = None
    rivals: tuple[Rival, ...] = ()
    # The model's words, which are not verified.
    account: str | None = None

    @property
    def is_settled(self) -> bool:
        return self.resolution == "one_survivor" and not self.withheld


@define(kw_only=True)
class Readiness:
    """`takes` says what a caller may supply as evidence. No model is called to find this out."""

    version: str
    evidence: tuple[str, ...]
    required_checks: int
    takes: tuple[str, ...]
    library: bool
    model_ready: bool
    model: str | None = None
    next_step: str | None = None
    profiles: tuple[str, ...]
    protocols: tuple[str, ...]


@define
class Listening:
    """What `reason serve` prints once it listens. The token is in the file, for its owner's eyes only."""

    url: str
    token_file: str | None = None

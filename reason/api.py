"""The Python API: keyword arguments in, and the same request out that the command line makes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from reason.check.run import CheckRequest, run_check
from reason.evidence.candidates import Proposal
from reason.evidence.case import OwnersSide, Receipts
from reason.evidence.databases import configured
from reason.evidence.disk import StrPath
from reason.evidence.load import Evidence, Pairs, Spec, declare
from reason.kernel.judge import Judgement
from reason_contracts.errors import InputError

if TYPE_CHECKING:
    from reason.check.verify import Saved
    from reason.library.research import Research
    from reason_contracts.config import Database
    from reason_contracts.results.answer import Answer
    from reason_contracts.results.checks import Verification
    from reason_contracts.results.gate import GateResult
    from reason_contracts.results.thought import Thought


def _databases(config: StrPath | None) -> Mapping[str, "Database"]:
    from reason.settings.load import load_settings

    return load_settings(config, discover=False).config.databases or {}


def load(
    input: StrPath | Mapping[str, Any] | None = None,
    *,
    files: Mapping[str, Spec] | Iterable[StrPath] | StrPath = (),
    data: Mapping[str, Any] | None = None,
    documents: Mapping[str, str] | None = None,
    facts: Pairs = (),
    hypotheses: Pairs = (),
    definitions: Mapping[str, str] | None = None,
    aliases: Mapping[str, str] | None = None,
    root: StrPath | None = None,
    config: StrPath | None = None,
) -> Evidence:
    """Read the owner's side: an input document or its path, and whatever the keywords add to it.

    `files` maps names to a path, a glob, or `{"path": ..., reader options}`; in a list, each goes by its stem.
    Paths are relative to `root`. Without one, they are relative to the input file that names them, or else
    to the current folder. `data` may hold data frames. `config` is a file that names databases.
    """
    declared = declare(input, files, data, documents, facts, hypotheses, definitions, aliases, root)
    if config is None:
        return declared.load()
    with configured(partial(_databases, config)):
        return declared.load()


def check(
    *checks: str,
    evidence: Evidence,
    candidate: Proposal = (),
    receipts: Receipts = (),
    outputs: Sequence[StrPath] = (),
    config: StrPath | None = None,
) -> Judgement:
    """Judge the owner's `checks`, and the claims of a proposer's `candidate`.

    The candidate is a list of checks or claims, a candidate document, the JSON or the path of either,
    or the path of a Markdown report with checks in comments. Neither it nor the `outputs`, which the caller is
    about to write, make a capture stale, unless git tracks them. `config` is a file whose resolvers may be asked.
    """
    resolvers = None
    if config is not None:
        from reason.resolution.resolve import ResolverOptions
        from reason.settings.load import load_settings

        resolvers = ResolverOptions(load_settings(config, discover=False).config.resolution)
    return run_check(CheckRequest(OwnersSide(evidence, checks, receipts, (), outputs), candidate, resolvers))[0]


def gate(
    folder: StrPath = ".", *, base: str | None = None, message: str = "", waive: Sequence[str] = ()
) -> "GateResult":
    """Run the jobs of the nearest reason.toml on the working tree and on `base`, and judge the change.

    `message` is its author's account of it, and `waive` holds the ids of findings that the owner accepts.
    """
    from pathlib import Path

    from reason.gate.project import find
    from reason.gate.run import GateRequest, run_gate

    return run_gate(
        GateRequest(find(Path(folder), base), message, [waive] if isinstance(waive, str) else waive)
    ).result()


def verify(
    artifact: "Saved",
    *checks: str,
    anchor: Evidence | None = None,
    receipts: Receipts = (),
    key: StrPath | None = None,
    root: StrPath | None = None,
    library: StrPath | None = None,
    candidate: StrPath | None = None,
    base: str | None = None,
    config: StrPath | None = None,
) -> "Verification":
    """Say whether an artifact, or the JSON output of `run` or `ask`, follows from its evidence.

    With an `anchor`, the verdict comes from its evidence, the `checks` and the `receipts`, and only the proposer's
    claims come from the artifact. With a public `key`, the artifact must be signed by it. Retrieved files are read
    again through the `library`. `candidate` is the report that the claims came from, if that has moved. `base` is
    what a gate must have compared with, if not the main branch. `config` names the databases to query again.
    """
    from reason.check.verify import VerifyRequest, run_verify

    if anchor is None and (checks or receipts):
        raise InputError("checks and receipts need an anchor to run against; give its evidence too")
    owner = None if anchor is None else OwnersSide(anchor, checks, receipts)
    reports = () if candidate is None else [candidate]
    request = VerifyRequest(artifact, owner, key=key, root=root, library=library, reports=reports, base=base)
    with configured(partial(_databases, config)):
        return run_verify(request)


def ask(
    task: str,
    *checks: str,
    evidence: Evidence | None = None,
    research: "Research | None" = None,
    context: Mapping[str, str] | None = None,
    receipts: Receipts = (),
    samples: int = 1,
    repairs: int = 2,
    seed: int | None = None,
    config: StrPath | None = None,
    **run: Any,
) -> "Answer":
    """Have a model write the checks that answer `task`, and give only what held.

    `run` takes the fields of the configuration's `run` block, such as `provider` and `model`. `config` is a
    configuration file; no other is read.
    """
    from reason.ask.answer import AskRequest, as_answer, run_ask
    from reason.ask.options import ProposalOptions
    from reason.library.research import NO_RESEARCH
    from reason.models.options import ModelOptions
    from reason.resolution.resolve import ResolverOptions
    from reason.settings.load import load_settings

    settings = load_settings(config, discover=False, run=run)
    request = AskRequest(
        OwnersSide(load() if evidence is None else evidence, checks, receipts),
        ModelOptions(settings),
        task,
        ProposalOptions(context or {}, (), repairs, samples, seed),
        research or NO_RESEARCH,
        ResolverOptions(settings.config.resolution),
    )
    return as_answer(run_ask(request))


def think(
    question: str,
    *checks: str,
    evidence: Evidence | None = None,
    research: "Research | None" = None,
    protocol: StrPath | None = None,
    profile: StrPath | None = None,
    inputs: Mapping[str, str] | None = None,
    context: Mapping[str, str] | None = None,
    receipts: Receipts = (),
    temperature: float = 0.7,
    budget: str | Sequence[str] = (),
    samples: int = 1,
    repairs: int = 2,
    seed: int | None = None,
    save_trace: bool = False,
    config: StrPath | None = None,
    **run: Any,
) -> "Thought":
    """Take a model through a protocol, or a profile's chain of them. All but the checks in the result is opinion.

    `run` and `config` are as for `ask`.
    """
    from reason.ask.options import ProposalOptions
    from reason.library.research import NO_RESEARCH
    from reason.models.options import ModelOptions
    from reason.settings.load import load_settings
    from reason.think.budget import with_budget
    from reason.think.catalog import plan
    from reason.think.run import ThinkRequest, run_think

    request = ThinkRequest(
        OwnersSide(load() if evidence is None else evidence, checks, receipts),
        ModelOptions(load_settings(config, discover=False, run=with_budget(run, budget))),
        question,
        plan(protocol, profile, inputs or {}),
        ProposalOptions(context or {}, (), repairs, samples, seed),
        research or NO_RESEARCH,
        temperature,
        save_trace,
    )
    return run_think(request)

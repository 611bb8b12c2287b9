"""Loading the owner's side once, for any number of checks."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from reason.evidence.disk import STDIN, StrPath, read_document, shown
from reason.evidence.files import Loaded, default_name, expand, load_files, load_frame
from reason.evidence.privacy import NONE_PRIVATE, PrivateFiles
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.documents import Document, Excerpts, Readout
from reason.kernel.namespace import Source
from reason.kernel.validation import brief_flaws, is_bare, refuse
from reason.readers.plain import fit
from reason.readers.tables.records import with_conventions
from reason_contracts import inputs
from reason_contracts.codec import structure
from reason_contracts.errors import InputError, NameClashError
from reason_contracts.inputs import Brief, FileSpec, Input, Proposition
from reason_contracts.names import loose_name

INLINE = "inline"
_NO_OPTIONS = inputs.ReaderOptions()

Spec = StrPath | Mapping[str, Any]
Pairs = Mapping[str, Any] | Iterable[tuple[str, Any]]
FileLoader = Callable[[str, FileSpec, Path, Path, PrivateFiles], Loaded]


class Wanted(NamedTuple):
    """Files to read under one name. The path of `spec` is relative to `base`."""

    name: str
    spec: FileSpec
    base: Path


class Evidence(IndexedEvidence):
    """The owner's side, read and indexed. Checking against it changes nothing in it, so it can be reused."""

    def __init__(
        self, brief: Brief, loaded: Mapping[str, Loaded], origin: str = "input", private: PrivateFiles = NONE_PRIVATE
    ) -> None:
        for files in loaded.values():
            if files.source.private:
                secret = [(path, digest) for record, digest, path in files.files() if record.private]
                private = private.adding((path for path, _ in secret if path), (digest for _, digest in secret))
        if private:
            loaded = {name: files.with_private(private) for name, files in loaded.items()}
        self.loaded, self.private_files, self.records_given = loaded, private, brief.evidence
        sources = {}
        records = []
        # In the order in which a saved artifact is read back, however they were given.
        if len(brief.data) > 1 or brief.documents or brief.definitions or brief.aliases:
            brief.data, brief.documents = dict(sorted(brief.data.items())), dict(sorted(brief.documents.items()))
            brief.definitions, brief.aliases = (
                dict(sorted(brief.definitions.items())),
                dict(sorted(brief.aliases.items())),
            )
        for name, value in brief.data.items():
            sources[name] = Source(with_conventions(value, _NO_OPTIONS), (name,), INLINE)
            records.append(inputs.Evidence(name, INLINE, "data"))
        for name, text in brief.documents.items():
            sources[name] = Source(Document(name, text), (name,), name)
            records.append(inputs.Evidence(name, INLINE, "document"))
        for name in sorted(loaded):
            sources[name] = loaded[name].source
            records += loaded[name].records
        names = [*brief.data, *brief.documents, *loaded]
        for record in brief.evidence:
            if result := record.result:
                sources[result.name] = Source(_readout(result), (record.id,), record.source, metadata=record.metadata)
                names.append(result.name)
        refuse_names(names)
        needs_validating = not is_bare(brief)
        brief.evidence = (*brief.evidence, *records)
        if needs_validating:
            refuse(brief_flaws(brief), origin)
        super().__init__(brief, sources)

    def replacing(self, loaded: Mapping[str, Loaded]) -> "Evidence":
        brief = attrs.evolve(self.brief, evidence=self.records_given)
        return Evidence(brief, {**self.loaded, **loaded}, private=self.private_files)

    def with_private(self, private: PrivateFiles) -> "Evidence":
        """The same, where more files are known to be private."""
        if private.identities <= self.private_files.identities:
            return self
        both = PrivateFiles(private.identities | self.private_files.identities)
        return Evidence(attrs.evolve(self.brief, evidence=self.records_given), self.loaded, private=both)

    def changed(self, **fields: Any) -> "Evidence":
        """The same files, under a brief with other fields."""
        fields.setdefault("evidence", self.records_given)
        return Evidence(attrs.evolve(self.brief, **fields), self.loaded, private=self.private_files)

    def adding(self, records: Iterable[inputs.Evidence], ranks: dict[str, int]) -> "Evidence":
        policy = inputs.AuthorityPolicy(dict(sorted(ranks.items())))
        brief = attrs.evolve(self.brief, evidence=(*self.records_given, *records), authority_policy=policy)
        return Evidence(brief, self.loaded, "the evidence, with its reply", self.private_files)

    @property
    def has_captures(self) -> bool:
        firsts = (record.file for files in self.loaded.values() for record in files.records[:1])
        return any(file and file.reader in ("capture", "gate") for file in firsts)


def _readout(result: inputs.ToolResult) -> Any:
    if result.sources is not None:
        return Excerpts(result.sources)
    document = Document(result.name, result.text or "")
    if not isinstance(result.data, dict) or not result.text:
        return document if result.data is None else result.data
    readout = Readout(result.data)
    readout.document = document
    return readout


def refuse_names(names: list[str]) -> None:
    for name in names:
        if not name.strip() or "." in name:
            raise InputError(f'"{name}" cannot name evidence; use letters, digits and _')
    if len(names) > 1 and len(set(loose := list(map(loose_name, names)))) < len(names):
        name = next(name for name, key in zip(names, loose, strict=True) if loose.count(key) > 1)
        raise NameClashError(f'two pieces of evidence are named "{name}"; name each, as in -e NAME=PATH')


def load(input: StrPath | Mapping[str, Any] | None = None, **given: Any) -> Evidence:
    return declare(input, **given).load()


class Declared(NamedTuple):
    """The owner's side, before any of its files is read."""

    brief: Input
    wanted: Sequence[Wanted]
    root: Path
    origin: str
    frames: Mapping[str, object] = {}

    @property
    def has_evidence(self) -> bool:
        return bool(self.wanted or self.frames or self.brief.evidence or self.brief.data or self.brief.documents)

    def load(self, private: PrivateFiles = NONE_PRIVATE) -> Evidence:
        """`private` holds the files that are known from elsewhere to be so."""
        loaded = load_all(self.wanted, self.root, private) if self.wanted else {}
        if self.frames:
            refuse_names([*loaded, *self.frames])
            loaded |= {name: load_frame(name, frame, self.root.absolute()) for name, frame in self.frames.items()}
        return Evidence(self.brief, loaded, self.origin, private)


def declare(
    input: StrPath | Mapping[str, Any] | None = None,
    files: Mapping[str, Spec] | Iterable[StrPath] | StrPath = (),
    data: Mapping[str, Any] | None = None,
    documents: Mapping[str, str] | None = None,
    facts: Pairs = (),
    hypotheses: Pairs = (),
    definitions: Mapping[str, str] | None = None,
    aliases: Mapping[str, str] | None = None,
    root: StrPath | None = None,
) -> Declared:
    origin, base = "input", Path(root or "")
    if input is not None and isinstance(input, str | os.PathLike):
        origin, base = shown(input), Path(root or Path(input).parent)
        brief = read_input(read_document(input), origin)
    else:
        brief = Input() if input is None else read_input(fit(input, origin), origin)
    if input is not None:
        refuse_names([*brief.data, *brief.documents, *(data or ()), *(documents or ())])
    frames = {name: each for name, each in data.items() if hasattr(each, "__arrow_c_stream__")} if data else {}
    if data:
        brief.data |= fit({name: data[name] for name in data if name not in frames} if frames else data, "data")
    if documents:
        brief.documents |= structure(documents, dict[str, str], "documents")
    if definitions:
        brief.definitions |= structure(definitions, dict[str, str], "definitions")
    if aliases:
        brief.aliases |= structure(aliases, dict[str, str], "aliases")
    if facts:
        brief.evidence += tuple(fact_record(n, key, value) for n, (key, value) in enumerate(_pairs(facts)))
    if hypotheses:
        given = (Proposition(key, _spelt(value)) for key, value in _pairs(hypotheses))
        brief.hypotheses += tuple(each for each in dict.fromkeys(given) if each not in brief.hypotheses)
    if not files and not brief.files:
        return Declared(brief, (), base, origin, frames)
    files = [files] if isinstance(files, str | os.PathLike) else files
    named = files.items() if isinstance(files, Mapping) else [(default_name(os.fspath(p)), p) for p in files]
    wanted = [Wanted(name, as_spec(spec, name), base) for name, spec in brief.files.items()]
    wanted += [Wanted(name, as_spec(spec, name), Path(root or "")) for name, spec in named]
    return Declared(brief, wanted, Path(root or ""), origin, frames)


def load_all(
    wanted: Sequence[Wanted], root: Path, private: PrivateFiles = NONE_PRIVATE, loader: FileLoader = load_files
) -> dict[str, Loaded]:
    refuse_names([name for name, _, _ in wanted])
    # Known before any is read, since a reader's refusal may quote its file.
    private = private.adding(path for _, spec, base in wanted if spec.private for path in expand(spec.path, base).paths)
    return {name: loader(name, spec, base, root.absolute(), private) for name, spec, base in wanted}


def read_input(document: Any, origin: str) -> Input:
    # Inline data needs no structuring, and a batch of it should not pay for any.
    if type(document) is dict and len(document) == 1 and type(document.get("data")) is dict:
        return Input(data=document["data"])
    if isinstance(document, dict) and "jobs" in document:
        raise InputError(
            f"{origin}: this lists a gate's jobs; run `reason gate`, or serve it with `reason serve --gate`"
        )
    brief = structure(document, Input, origin)
    for position, record in enumerate(brief.evidence):
        if record.file:
            raise InputError(f'{origin}: evidence[{position}].file: only an artifact has this; name files in "files"')
    for name, spec in brief.files.items():
        if as_spec(spec, name).path == STDIN:
            raise InputError(f"{origin}: files.{name}: only the command line can name standard input")
    return brief


def as_spec(spec: Spec | FileSpec, name: str) -> FileSpec:
    if isinstance(spec, str | os.PathLike):
        return FileSpec(path=os.fspath(spec))
    if isinstance(spec, FileSpec):
        return spec
    plain = {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in spec.items()}
    if plain.keys() == {"path"} and isinstance(plain["path"], str):
        return FileSpec(path=plain["path"])
    return structure(plain, FileSpec, f"the options of {name}")


def fact_record(position: int, key: str, value: Any) -> inputs.Evidence:
    if isinstance(fact := fit(value, f"the fact {key}"), list | dict | None):
        raise InputError(f"the fact {key}: a fact is text, a number or a boolean; give other data as `data`")
    return inputs.Evidence(f"fact_{position}", "fact", f"{key} = {_spelt(fact)}", {key: fact})


def _pairs(pairs: Pairs) -> Iterable[tuple[str, Any]]:
    return pairs.items() if isinstance(pairs, Mapping) else pairs


def _spelt(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)

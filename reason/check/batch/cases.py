"""Judging a block of batch lines. This is the function that every worker runs, on any machine."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from reason.evidence.case import OwnersSide
from reason.evidence.files import Loaded, load_files
from reason.evidence.load import Evidence, Wanted, as_spec, load_all, read_input
from reason.evidence.privacy import PrivateFiles
from reason.kernel.judge import Judgement
from reason.readers.file import MAX_FILE_BYTES
from reason.readers.json_text import parse
from reason_contracts.candidate import read_candidate
from reason_contracts.codec import to_json_lines
from reason_contracts.errors import InputError, ReasonError, internal_error, suggest
from reason_contracts.inputs import FileSpec
from reason_contracts.results.batch import CaseFailure, CaseResult
from reason_contracts.results.failure import Failure

if TYPE_CHECKING:
    from reason.evidence.worktree import Tree

MAX_LINE_BYTES = 64 * 2**20
_FIELDS = frozenset({"id", "input", "candidate", "receipts"})
_FILES_KEPT = 256

Line = tuple[int, bytes]


class BatchPaths(NamedTuple):
    """The folder that a batch's paths start from. `run` keeps one batch's files apart from the next one's."""

    folder: Path
    run: bytes
    own_files: tuple[Path, ...]


class BlockResult(NamedTuple):
    """A block's result lines. `counts` has each verdict, "failed", and "required_open"."""

    lines: bytes
    counts: Counter[str]
    seconds_a_case: float


def judge_block(lines: Sequence[Line], paths: BatchPaths) -> BlockResult:
    start, counts = perf_counter(), Counter[str]()
    results: list[CaseResult | CaseFailure] = []
    for number, line in lines:
        case = None
        try:
            case = read_case(number, line)
            judgement = _judge(case, f"line {number}", paths)
        except Exception as error:
            known = error if isinstance(error, ReasonError) else internal_error(error)
            results.append(CaseFailure(id_of(case, number), Failure(known.failure_class, str(known), known.code)))
            counts["failed"] += 1
        else:
            results.append(CaseResult(id_of(case, number), judgement.verdict, judgement.claims))
            counts[judgement.verdict] += 1
            if judgement.verdict == "unknown" and judgement.required_open:
                counts["required_open"] += 1
    return BlockResult(to_json_lines(results), counts, (perf_counter() - start) / len(lines))


def read_case(number: int, line: bytes) -> Any:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"line {number}: it is longer than {MAX_LINE_BYTES // 2**20} MiB; move its data to a file")
    return parse(line.rstrip(), f"line {number}")


def id_of(case: Any, number: int) -> str | int:
    """A case's own id, or else the number of its line."""
    given = case.get("id") if isinstance(case, dict) else None
    return given if type(given) is str or type(given) is int else number


def _judge(case: Any, origin: str, paths: BatchPaths) -> Judgement:
    if not isinstance(case, dict):
        raise InputError(f'{origin}: a case is an object, {{"id": ..., "input": ..., "candidate": ...}}')
    if not _FIELDS.issuperset(case):
        name = min(case.keys() - _FIELDS)
        raise InputError(f'{origin}: unknown field "{name[:80]}"; {suggest(name, sorted(_FIELDS))}')
    if type(case.get("id", "")) not in (str, int) or type(receipts := case.get("receipts", [])) is not list:
        raise InputError(f'{origin}: "id" must be text or a whole number, and "receipts" a list')
    brief = read_input(case.get("input", {}), f"{origin}: input")
    loaded = {}
    if brief.files:
        wanted = [Wanted(name, as_spec(spec, name), paths.folder) for name, spec in brief.files.items()]
        loaded = load_all(wanted, paths.folder, loader=_cache_of(paths).load)
    candidate, _ = read_candidate(case.get("candidate", ()), f"{origin}: candidate")
    evidence = Evidence(brief, loaded, f"{origin}: input")
    if loaded and evidence.has_captures:
        from reason.evidence import freshness

        evidence = freshness.as_of_now(evidence, freshness.named(paths.own_files), _cache_of(paths).scan)
    return Judgement(evidence, candidate, (), OwnersSide(evidence, (), receipts).read_receipts() if receipts else ())


class _FileCache:
    """The files that recent cases read, so that one that many share is read once. Its size is bounded."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, PrivateFiles], tuple[Loaded | InputError, int]] = {}
        self._tree: Tree | None = None

    def load(self, name: str, spec: FileSpec, base: Path, root: Path, private: PrivateFiles) -> Loaded:
        key = name, repr(spec), private
        if (entry := self._kept.pop(key, None)) is None:
            try:
                loaded = load_files(name, spec, base, root, private)
                entry = loaded._replace(contents={}), sum(file.size for file in loaded.contents.values())
            except InputError as error:
                entry = error, 0
            self._make_room(entry[1])
        self._kept[key] = entry
        if isinstance(entry[0], InputError):
            raise entry[0].with_traceback(None)
        return entry[0]

    def scan(self, folder: Path) -> "Tree":
        from reason.evidence.worktree import scan

        self._tree = self._tree or scan(folder)
        return self._tree

    def _make_room(self, size: int) -> None:
        size += sum(kept for _, kept in list(self._kept.values()))
        for key in list(self._kept):
            if size > MAX_FILE_BYTES or len(self._kept) >= _FILES_KEPT:
                size -= self._kept.pop(key, (None, 0))[1]


@lru_cache(maxsize=1)
def _cache_of(paths: BatchPaths) -> _FileCache:
    return _FileCache()

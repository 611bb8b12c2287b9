"""Read SARIF 2.1.0. The findings count only if every run completed."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Record, show
from reason.readers import json_text
from reason.readers.ci.report_paths import from_uri, is_absolute, join_path, relative_path
from reason.readers.file import File, Reading
from reason_contracts.claims import Witness

LEVELS = ("error", "warning", "note", "none")
_COLUMNS = ("rule", "level", "message", "file", "line")
_HARMLESS_KINDS = ("pass", "notApplicable", "informational")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\d{1,9})\}")
_MAX_WITNESSES = 5

_JsonObject = dict[str, Any]


class _Finding(NamedTuple):
    rule: str | None
    level: str
    message: str
    file: str | None
    line: int | None
    report: str


class _ShapeError(Exception):
    pass


def _get(parent: _JsonObject, key: str, kind: type) -> Any:
    """Return a property of type `kind`, or that type's empty value if it is absent."""
    value = parent.get(key)
    if value is not None and not isinstance(value, kind):
        raise _ShapeError(f'"{key}" cannot be {show(value)}')
    return kind() if value is None else value


def _objects(parent: _JsonObject, key: str) -> list[_JsonObject]:
    return [_get({key: item}, key, dict) for item in _get(parent, key, list)]


def _item_at(items: list[_JsonObject], index: object) -> _JsonObject:
    return items[index] if type(index) is int and 0 <= index < len(items) else {}


class _Component:
    """A tool's driver or one of its extensions, with its rules."""

    def __init__(self, data: _JsonObject) -> None:
        self.data, self.rules = data, _objects(data, "rules")
        self._named = {_get(rule, key, str): rule for rule in reversed(self.rules) for key in ("id", "guid")}
        self._named.pop("", None)

    def rule(self, reference: _JsonObject) -> _JsonObject:
        name = _get(reference, "id", str)
        # A result may add one level to the id of its rule, as in CA5350/md5.
        names = _get(reference, "guid", str), name, name.rpartition("/")[0]
        return _item_at(self.rules, reference.get("index")) or next(filter(None, map(self._named.get, names)), {})


class _Run:
    def __init__(self, data: _JsonObject, file: File) -> None:
        self._data, self._file = data, file
        tool = _get(data, "tool", dict)
        self._components = [_Component(part) for part in (_get(tool, "driver", dict), *_objects(tool, "extensions"))]
        self._invocations, self._artifacts = _objects(data, "invocations"), _objects(data, "artifacts")

    def failure(self) -> str | None:
        """Return why this run's results are incomplete, or None if they are complete."""
        for invocation in self._invocations:
            for kind in ("toolExecutionNotifications", "toolConfigurationNotifications"):
                for notice in _objects(invocation, kind):
                    if notice.get("level") == "error":
                        return f"a run that met an error: {show(_get(_get(notice, 'message', dict), 'text', str))}"
            if invocation.get("executionSuccessful", True) is not True:
                return "a run that failed"
        if _get(self._data, "externalPropertyFileReferences", dict).get("results"):
            return "a run that keeps its results in another file"
        return "a run that gave no list of results" if self._data.get("results") is None else None

    def finding(self, result: _JsonObject) -> _Finding:
        reference = {"id": result.get("ruleId"), "index": result.get("ruleIndex")} | _get(result, "rule", dict)
        component, rule = self._rule(reference)
        name = _get(reference, "id", str) or _get(rule, "id", str) or None
        level = _get(result, "level", str) or self._default_level(result, rule)
        if level.lower() not in LEVELS:
            raise _ShapeError(f"the level {show(level)} is none of {', '.join(LEVELS)}")
        place = _get(_item_at(_objects(result, "locations"), 0), "physicalLocation", dict)
        path = self._path(_get(place, "artifactLocation", dict) or _get(result, "analysisTarget", dict))
        line = _get(_get(place, "region", dict), "startLine", int)
        message = _message(_get(result, "message", dict), rule, component.data)
        return _Finding(name, level.lower(), message, path or None, line if line > 0 else None, self._file.path)

    def _rule(self, reference: _JsonObject) -> tuple[_Component, _JsonObject]:
        components, wanted = self._components, _get(reference, "toolComponent", dict)
        if type(index := wanted.get("index")) is int and 0 <= index < len(components) - 1:
            components = [components[index + 1]]
        elif key := next((key for key in ("guid", "name") if key in wanted), None):
            components = [part for part in components if part.data.get(key) == wanted[key]] or components
        return next(((part, rule) for part in components if (rule := part.rule(reference))), (components[0], {}))

    def _default_level(self, result: _JsonObject, rule: _JsonObject) -> str:
        if result.get("kind") in ("open", "review"):
            return "none"
        level: str = _get(_get(rule, "defaultConfiguration", dict), "level", str) or "warning"
        index = _get(result, "provenance", dict).get("invocationIndex", 0 if len(self._invocations) == 1 else -1)
        for override in _objects(_item_at(self._invocations, index), "ruleConfigurationOverrides"):
            target = _get(override, "descriptor", dict)
            if (self._rule(target)[1] is rule) if rule else (target.get("id", "") == result.get("ruleId")):
                level = _get(_get(override, "configuration", dict), "level", str) or level
        return level

    def _path(self, location: _JsonObject) -> str:
        if not location.get("uri"):
            location = _get(_item_at(self._artifacts, location.get("index")), "location", dict)
        path = relative_part = from_uri(_get(location, "uri", str))
        bases, seen = _get(self._data, "originalUriBaseIds", dict), set()
        while path and (name := _get(location, "uriBaseId", str)) and name not in seen:
            seen.add(name)
            location = _get(bases, name, dict)
            path = join_path(from_uri(_get(location, "uri", str)), path)
            relative_part = relative_part if is_absolute(path) else path
        # An absolute base outside our root is the root on another machine, so drop it.
        path = relative_path(path, self._file.root)
        return relative_path(relative_part, self._file.root) if is_absolute(path) else path


def _message(message: _JsonObject, rule: _JsonObject, component: _JsonObject) -> str:
    text: str = _get(message, "text", str)
    arguments, name = _get(message, "arguments", list), _get(message, "id", str)
    # Tools do not double the braces of a message that is no template.
    if text and not arguments:
        return text
    templates = _get(_get(rule, "messageStrings", dict), name, dict) or _get(
        _get(component, "globalMessageStrings", dict), name, dict
    )

    def fill_placeholder(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0][0]
        return str(arguments[int(match[1])]) if int(match[1]) < len(arguments) else match[0]

    return _PLACEHOLDER.sub(fill_placeholder, text or _get(templates, "text", str) or name)


def _exclusion_reason(result: _JsonObject) -> str | None:
    # Drafts of the standard called the status "state", and some tools still do.
    statuses = [entry.get("status") or entry.get("state") or "accepted" for entry in _objects(result, "suppressions")]
    if statuses and all(status == "accepted" for status in statuses):
        return "suppressed"
    if result.get("baselineState") == "absent":
        return "gone since the baseline"
    return "passed, informational or not applicable" if result.get("kind") in _HARMLESS_KINDS else None


def _runs(file: File) -> list[_JsonObject]:
    log = json_text.parse_file(file)
    if not isinstance(log, dict) or "runs" not in log:
        raise _ShapeError('it has no "runs"')
    if not str(log.get("version", "2.1")).startswith("2.1"):
        raise _ShapeError(f"its version is {show(log['version'])}")
    return _objects(log, "runs")


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    findings, failures = [], []
    left_out: Counter[str] = Counter()
    for file in files:
        try:
            runs = _runs(file)
            failures += [] if runs else [f"{file.path} shows no run"]
            for data in runs:
                run = _Run(data, file)
                if failure := run.failure():
                    failures.append(f"{file.path} shows {failure}")
                for result in _objects(data, "results"):
                    if why := _exclusion_reason(result):
                        left_out[why] += 1
                    else:
                        findings.append(run.finding(result))
        except _ShapeError as error:
            raise file.refusal(f"this is not SARIF 2.1.0: {error}") from None

    doubt = Undecided("missing_evidence", failures[0], "run the tool again, to its end", "work") if failures else None
    groups = {level: [finding for finding in findings if finding.level == level] for level in LEVELS}
    by_level = Record({level: doubt or len(group) for level, group in groups.items()})
    by_level.behind = {level: _witnesses(group) for level, group in groups.items()}
    places = [finding.report for finding in findings], [None] * len(findings)
    results = Table(_COLUMNS, findings, *places, choices={"level": LEVELS})
    record = Record(total=doubt or len(findings), by_level=by_level, results=doubt or results)
    record.subject = "lint findings"
    record.behind = {"total": _witnesses([finding for group in groups.values() for finding in group])}
    notes = [f"{count:,} result(s) left out as {why}" for why, count in left_out.items()]
    return Reading(record, (*failures[:1], *notes))


def _witnesses(findings: list[_Finding]) -> tuple[Witness, ...]:
    def summary(finding: _Finding) -> str:
        place = ":".join(str(part) for part in (finding.file, finding.line) if part) if finding.file else None
        return ": ".join(filter(None, (place, finding.rule, *finding.message.splitlines()[:1])))[:200]

    shown = [Witness(finding.report, summary(finding)) for finding in findings[:_MAX_WITNESSES]]
    if len(findings) > len(shown):
        shown.append(Witness(findings[-1].report, f"and {len(findings) - len(shown):,} more"))
    return tuple(shown)

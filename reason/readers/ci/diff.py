"""Read unified diffs. An unrecognised line is an error, since skipping it could hide a change."""

import codecs
import posixpath
import re

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Record, Value, show
from reason.readers.file import File, Reading

STATUSES = ("added", "deleted", "modified")
CHANGES = ("added", "removed")
_HUNK = re.compile(r"@@ -(\d{1,18})(?:,(\d{1,18}))? \+(\d{1,18})(?:,(\d{1,18}))? @@")
_HEADER = re.compile(
    r"((?:old|new|new file|deleted file) mode|(?:dis)?similarity index|index|(?:rename|copy) \w+) (.+)"
)
# What --stat, --numstat, --summary and --raw write above the patch.
_SUMMARY = re.compile(
    r" .+\| +(?:\d+ ?[-+]*|Bin.*|Unmerged)| \d+ files? changed.*|(?:\d+|-)\t(?:\d+|-)\t.+|:\d{6} \d{6} .+|"
    r" (?:(?:create|delete) mode|mode change|rename|copy|rewrite) .+"
)
_EMPTY_BLOB = re.compile(r"\b(e69d|473a)")
# With -N, diff dates a file that does not exist at the epoch, in local time.
_ABSENT = re.compile(r"^/dev/null(\t|$)|\t(1970-01-01|1969-12-31) \d\d:\d\d:00(\.0+)? ")
_ESCAPE = re.compile(rb'\\([0-3][0-7]{2}|[abtnvfr"\\])')
_UNSUPPORTED = {
    ("diff --cc ", "diff --combined ", "@@@", "Merge: "): "this is a combined diff of a merge; compare with one parent",
    ("Only in ",): "this names a file without showing it; run diff with -N",
    ("Submodule ",): "this only sums up a submodule; run git diff with --submodule=short",
    ("Binary files ",): "this binary change has no git header; use git diff --no-index, or diff -a",
    ("commit ", "From "): "this holds several commits; use git diff over their range",
}

_Change = tuple[str, int, str, int]  # Added or removed, the line on that side, its text, and the line of the diff.


def _unquote(name: str) -> str:
    if len(name) < 2 or not name[0] == name[-1] == '"':
        return name
    raw = _ESCAPE.sub(lambda found: found[0].decode("unicode_escape").encode("latin-1"), name[1:-1].encode())
    return raw.decode(errors="backslashreplace")


def _shared_path(old: str, new: str) -> str | None:
    """Return the path that both sides name, with no prefix or with a pair such as a/ b/ or i/ w/."""
    if old == new:
        return old
    rest = old.partition("/")[2]
    return rest if rest and rest == new.partition("/")[2] else None


class _Parser:
    def __init__(self, file: File, text: str) -> None:
        self._file, self._position = file, 0
        # Not splitlines: a form feed or a lone CR is part of its line.
        self._lines = [line.removesuffix("\r") for line in text.split("\n")[:-1]]
        self.files: list[tuple[Value, ...]] = []
        self.changes: list[tuple[Value, ...]] = []
        self.doubt: Undecided | None = None

    @property
    def _line(self) -> str:
        return self._lines[self._position] if self._position < len(self._lines) else ""

    def _take(self) -> str:
        line = self._line
        self._position += 1
        return line

    def _unexpected(self) -> Exception:
        if self._position >= len(self._lines):
            return self._file.refusal("the diff is cut short", len(self._lines))
        cause = next((cause for starts, cause in _UNSUPPORTED.items() if self._line.startswith(starts)), None)
        cause = cause or ("this diff is coloured; write it with --no-color" if "\x1b[" in self._line else "")
        cause = cause or f"this is no unified diff, or a damaged one: {show(self._line[:60])} does not belong here"
        return self._file.refusal(cause, self._position + 1)

    def parse(self) -> None:
        if re.match(r"(commit|From) [0-9a-f]{7}", self._line):
            self._position += 1
            while self._position < len(self._lines) and not re.match(r"diff --|(commit|From) [0-9a-f]{40}", self._line):
                self._position += 1
        start = self._position
        while _SUMMARY.fullmatch(self._line):
            self._position += 1
        if self._position > start and not any(self._lines[self._position :]):
            raise self._file.refusal("this only sums up a diff; run git diff with -p")
        while self._position < len(self._lines):
            if self._line.startswith("diff --git "):
                self._parse_git_file()
            elif self._line.startswith("--- ") or re.match(r"diff -(?!-cc |-combined )", self._line):
                self._parse_plain_file()
            elif self._line == "-- " and not any(self._lines[self._position + 2 :]):
                return  # The signature of format-patch.
            elif self._line.strip():
                raise self._unexpected()
            else:
                self._position += 1

    def _parse_git_file(self) -> None:
        names, start = self._take().removeprefix("diff --git "), self._position
        header = {}
        while found := _HEADER.fullmatch(self._line):
            header[found[1]] = _unquote(found[2])
            self._position += 1
        created, deleted = "new file mode" in header, "deleted file mode" in header
        target = header.get("rename to") or header.get("copy to")
        same_content = (
            (created or deleted) and _EMPTY_BLOB.search(header.get("index", ""))
            if "index" in header or "similarity index" not in header
            else target and header["similarity index"] == "100%"
        ) or header.keys() == {"old mode", "new mode"}
        changes: list[_Change] | None = []
        if self._line.startswith(("Binary files ", "GIT binary patch")):
            changes = None
            if self._take() == "GIT binary patch":
                while re.fullmatch(r"(literal|delta) \d+|[A-Za-z]\S+", self._line) or self._lines[
                    self._position : self._position + 1
                ] == [""]:
                    self._position += 1
        elif not same_content:
            changes = self._parse_body()[2]

        if target and "rename from" in header:
            # A rename gives two rows, so that a check on `path` also sees the old name.
            self._add_file(header["rename from"], "deleted", changes, start, ("removed",))
            self._add_file(target, "added", changes, start, ("added",))
        else:
            status = "added" if created or target else "deleted" if deleted else "modified"
            self._add_file(target or self._git_path(names, start), status, changes, start)

    def _git_path(self, names: str, start: int) -> str:
        # A name may hold spaces, so the right split is the one whose halves agree.
        spaces = (found.start() for found in re.finditer(" ", names[:10_000]))
        paths = {_shared_path(_unquote(names[:at]), _unquote(names[at + 1 :])) for at in spaces} - {None}
        if len(paths) != 1:
            raise self._file.refusal("the two sides name different files; for two folders, add --no-prefix", start)
        return str(paths.pop())

    def _parse_plain_file(self) -> None:
        start = self._position + 1
        if self._line.startswith("diff "):
            self._position += 1
        before, after, changes = self._parse_body()
        old, new = (_unquote(side.partition("\t")[0]) for side in (before, after))
        signs = {change[0] for change in changes}
        created = _ABSENT.search(before) and "removed" not in signs
        deleted = _ABSENT.search(after) and "added" not in signs
        status = "added" if created else "deleted" if deleted else "modified"
        if "/dev/null" in (old, new):
            self._add_file(new.removeprefix("b/") if created else old.removeprefix("a/"), status, changes, start)
        elif path := _shared_path(old, new):
            self._add_file(path, status, changes, start)
        else:
            self._add_file(old, status, changes, start, ("removed",))
            self._add_file(new, status, changes, start, ("added",))

    def _parse_body(self) -> tuple[str, str, list[_Change]]:
        names = []
        for mark in ("--- ", "+++ "):
            if not self._line.startswith(mark):
                raise self._unexpected()
            names.append(self._take().removeprefix(mark))
        changes = self._parse_hunk()
        while self._line.startswith("@@"):
            changes += self._parse_hunk()
        return names[0], names[1], changes

    def _parse_hunk(self) -> list[_Change]:
        if not (found := _HUNK.match(self._line)):
            raise self._unexpected()
        self._position += 1
        old, old_count, new, new_count = map(int, found.groups("1"))
        old_end, new_end, changes = old + old_count, new + new_count, []
        while old < old_end or new < new_end:
            # Editors strip the space from a blank line of context.
            sign = self._line[:1] or " "
            old, new = old + (sign != "+"), new + (sign != "-")
            if self._position >= len(self._lines) or sign not in " +-" or old > old_end or new > new_end:
                raise self._unexpected()
            text = self._take()[1:]
            if sign != " ":
                changes.append(
                    ("added", new - 1, text, self._position)
                    if sign == "+"
                    else ("removed", old - 1, text, self._position)
                )
            if self._line.startswith("\\ "):  # No newline at end of file.
                self._position += 1
        return changes

    def _add_file(
        self, path: str, status: str, changes: list[_Change] | None, at: int, sides: tuple[str, ...] = CHANGES
    ) -> None:
        path = posixpath.normpath(path)
        if changes is None:
            message = f"{self._file.path}:{at} does not show the lines of the binary file {show(path)}"
            self.doubt = Undecided("missing_evidence", message, "leave binary files out of the diff, or use --text")
            self.files.append((path, status, self.doubt, self.doubt, at))
            return
        own = [(path, line, text, side, place) for side, line, text, place in changes if side in sides]
        added = sum(row[3] == "added" for row in own)
        self.files.append((path, status, added, len(own) - added, at))
        self.changes += own


def _text(file: File) -> str:
    if file.options.encoding or file.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = file.text()
    else:
        # Each file in a diff has its own encoding, and one stray byte must not change how the others read.
        text = file.data.decode("utf-8-sig", errors="backslashreplace")
    # Strip colour codes only if the diff starts with one. Otherwise they are part of the files.
    return re.sub(r"\x1b\[[0-9;]*m", "", text) if text.startswith("\x1b[") else text


def read(file: File) -> Reading:
    text = _text(file)
    parser = _Parser(file, text if text.endswith("\n") else text + "\n")
    parser.parse()
    if not parser.files:
        message = f"{file.path} shows no change, which is also what a failed diff leaves"
        doubt = Undecided("missing_evidence", message, "to show that nothing changed, capture git diff --exit-code")
        return Reading(Record(files=doubt, lines=doubt), (message,))
    if not text.endswith("\n"):
        raise file.refusal("the diff is cut short: its last line has no end", text.count("\n") + 1)

    def table(header: str, rows: list[tuple[Value, ...]], doubt: Undecided | None = None) -> Table:
        choices: dict[str, tuple[str, ...]] = {"status": STATUSES, "change": CHANGES}
        return Table(header.split(), rows, file.path, [row[-1] for row in rows], doubt=doubt, choices=choices)

    files = table("path status added removed", parser.files)
    lines = table("path line text change", parser.changes, parser.doubt)
    return Reading(Record(files=files, lines=lines), (parser.doubt.message,) if parser.doubt else ())

"""What linters and type checkers report: in SARIF, or in the lines that they print."""

import re
from collections.abc import Callable, Iterator, Sequence

from reason.kernel.language.tables import Table
from reason.readers import registry
from reason.readers.file import File
from reason_contracts.errors import InputError
from reason_contracts.gate import Complaint

# The first is the form of most tools, and the second that of tsc.
_ON_ONE_LINE = re.compile(
    r"\s*(?:vet: |\[\w+\] )?(?P<file>[^\s:(][^:(]*)(?::\[?(?P<line>\d+)(?:[:,]\d+\]?)*(?::| -)?|\((?P<row>\d+),\d+\):)"
    r"\s+(?P<message>\S.*)"
)
# ruff and rustc put the place below the message.
_BELOW_THE_MESSAGE = re.compile(r"\s*--> (?P<file>.+?):(?P<line>\d+):\d+")
# eslint names the file once, above its findings.
_BELOW_THE_FILE = re.compile(r"\s+(?P<line>\d+):\d+\s+(?P<message>(?:error|warning)\s.*)")
_UNFORMATTED = re.compile(r"(?i)(?:would reformat:? |\[warn\] )(?P<file>.+)")


def in_sarif(files: Sequence[File]) -> Iterator[Complaint]:
    results = registry.read(files, ["sarif"] * len(files), merged=True).value["results"]
    if not isinstance(results, Table):
        raise InputError(results.message)
    for rule, _, message, file, line in zip(*(results.column_at(at).values for at in range(5)), strict=True):
        yield Complaint(file or "", int(line or 1), f"{rule or ''} {message}".strip())


def in_output(output: str, is_file: Callable[[str], bool]) -> Iterator[Complaint]:
    above = heading = ""
    for line in output.splitlines():
        line = line[:1_000]
        if found := _BELOW_THE_MESSAGE.match(line):
            if is_file(found["file"]) and not above.startswith(("note", "help")):
                yield Complaint(found["file"], int(found["line"]), above)
        elif heading and (found := _BELOW_THE_FILE.match(line)):
            yield Complaint(heading, int(found["line"]), " ".join(found["message"].split()))
        elif (found := _ON_ONE_LINE.match(line)) and is_file(found["file"]):
            if not found["message"].startswith("note:"):
                yield Complaint(found["file"], int(found["line"] or found["row"]), found["message"])
        elif (found := _UNFORMATTED.match(line)) and is_file(found["file"]):
            yield Complaint(found["file"], 1, "it is not formatted")
        elif line[:1].strip() and is_file(line.strip()):
            heading = line.strip()
        above = line.strip()

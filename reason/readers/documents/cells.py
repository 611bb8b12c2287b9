"""The cells of a Jupyter notebook."""

import re
from typing import NamedTuple

from reason.kernel.language.values import Value
from reason.readers.file import File
from reason.readers.json_text import parse_file

# A cell of any other type is refused, since its sentences would go unread.
_KINDS = {kind: kind for kind in ("markdown", "code", "raw")}
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class Output(NamedTuple):
    """`kind` is "text", "html", "markdown" or "error"."""

    kind: str
    text: str


class NotebookCell(NamedTuple):
    """Cells are numbered from 1. `kind` is "markdown", "code" or "raw"."""

    number: int
    kind: str
    source: str
    outputs: list[Output]
    execution_count: int | None


def cells_of(file: File) -> list[NotebookCell]:
    try:
        return [
            NotebookCell(
                number,
                _KINDS[cell["cell_type"]],
                "".join(cell["source"]),
                list(filter(None, map(_output, cell.get("outputs", ())))),
                count if type(count := cell.get("execution_count")) is int else None,
            )
            for number, cell in enumerate(parse_file(file)["cells"], 1)
        ]
    except (LookupError, TypeError, AttributeError):
        raise file.refusal("this is no notebook of format 4; open it in Jupyter, and save it") from None


def _output(output: Value) -> Output | None:
    """As Jupyter would show it. A picture has no text."""
    if output["output_type"] == "error":
        return Output("error", f"{output['ename']}: {_COLOUR.sub('', output['evalue'])}")
    if output["output_type"] == "stream":
        return Output("text", _COLOUR.sub("", "".join(output["text"])))
    for kind, media in (("html", "text/html"), ("markdown", "text/markdown"), ("text", "text/plain")):
        if media in output["data"]:
            return Output(kind, _COLOUR.sub("", "".join(output["data"][media])))
    return None

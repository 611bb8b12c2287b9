"""What `reason capture` records of one run of a command."""

from typing import Literal

from attrs import Factory, define


@define
class Stream:
    """What a command printed. If it was too much, `omitted` bytes lay between `head` and `tail`."""

    head: str = ""
    omitted: int = 0
    tail: str = ""


@define
class TakenFile:
    """A report's bytes: as `text` if they are UTF-8, else as `base64`. `path` is from the top of the tree."""

    path: str
    text: str | None = None
    base64: str | None = None


@define
class Taken:
    """The files that the command wrote under one name, or why they were `refused`."""

    files: tuple[TakenFile, ...] = ()
    merged: bool = False
    refused: str | None = None


@define(kw_only=True)
class Capture:
    """`tree` gives the mode and hash of each file of the working tree, and `fingerprint` a hash of all that."""

    schema_version: Literal["reason-capture-v1"]
    command: tuple[str, ...]
    exit_code: int
    stdout: Stream
    stderr: Stream
    reports: dict[str, Taken] = Factory(dict)
    fingerprint: str
    tree: dict[str, str]

"""Finding protocols and profiles, and settling which to run."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from reason.evidence.disk import StrPath, read_bytes
from reason.readers.file import File
from reason.settings.places import config_folder
from reason.think import protocol_files
from reason_contracts.errors import InputError, suggest
from reason_contracts.results.thought import ProfileLink, Repertoire, ThinkingProfile, ThinkingProtocol

T = TypeVar("T", ThinkingProtocol, ThinkingProfile)
_SHIPPED = Path(protocol_files.__file__).with_name("shipped")
_SHORT_NAMES = {"gt": "gigathink", "ll": "laserlogic", "br": "bedrock", "pg": "proofguard", "bh": "brutalhonesty"}


class Plan(NamedTuple):
    """A lone protocol is a profile of one link, with no id."""

    profile: ThinkingProfile
    protocols: Mapping[str, ThinkingProtocol]
    inputs: Mapping[str, str]


def repertoire(*, discover: bool = True) -> Repertoire:
    """With `discover`, the user's files are read too, and take the place of shipped ones with the same id."""
    known, origins = Repertoire({}, {}), dict[tuple[type, str], Path]()
    for folder in (_SHIPPED, config_folder() / "protocols") if discover else (_SHIPPED,):
        for path in sorted(p for p in folder.glob("[!.]*") if p.suffix.lower() in protocol_files.SUFFIXES):
            found = _read(path)
            if (other := origins.get(key := (type(found), found.id))) and other.parent == folder:
                raise InputError(f'{path}: {other.name} has the id "{found.id}" too; change one')
            origins[key] = path
            if isinstance(found, ThinkingProfile):
                known.profiles[found.id] = found
            else:
                known.protocols[found.id] = found
    for profile in known.profiles.values():
        _refuse_broken_links(profile, known, origins[ThinkingProfile, profile.id])
    return known


def plan(
    protocol: StrPath | None, profile: StrPath | None, inputs: Mapping[str, str], *, discover: bool = True
) -> Plan:
    if protocol is not None and profile is not None:
        raise InputError("give a protocol or a profile, not both")
    known = repertoire(discover=discover)
    if protocol is not None:
        lone = _chosen(protocol, known.protocols, ThinkingProtocol, "protocol")
        chosen, used = ThinkingProfile("", (ProfileLink(lone.id),)), {lone.id: lone}
    else:
        chosen = _chosen(profile or "balanced", known.profiles, ThinkingProfile, "profile")
        _refuse_broken_links(chosen, known, profile or "balanced")
        used = {link.protocol: known.protocols[link.protocol] for link in chosen.chain}
    takes = {"context": None} | dict.fromkeys(
        name for p in used.values() for name in (*p.input.required[1:], *p.input.optional)
    )
    if unknown := [name for name in inputs if name not in takes]:
        raise InputError(f'there is no input "{unknown[0]}" to fill; {suggest(unknown[0], takes)}')
    for each in used.values():
        if lacking := [name for name in each.input.required[1:] if not inputs.get(name)]:
            raise InputError(f'{each.id} needs the input "{lacking[0]}"; give it as --with {lacking[0]}=TEXT')
    return Plan(chosen, used, inputs)


def _read(path: StrPath) -> ThinkingProtocol | ThinkingProfile:
    return protocol_files.read(File(read_bytes(path), os.fspath(path)))


def _chosen(given: StrPath, known: Mapping[str, T], kind: type[T], noun: str) -> T:
    if (name := os.fspath(given)) in known or (name := _SHORT_NAMES.get(name, name)) in known:
        return known[name]
    if not name.lower().endswith(protocol_files.SUFFIXES):
        raise InputError(f'there is no {noun} "{name}"; {suggest(name, known)}')
    if not isinstance(found := _read(name), kind):
        raise InputError(f"{name}: this is no {noun}; a protocol has steps, and a profile has a chain")
    return found


def _refuse_broken_links(profile: ThinkingProfile, known: Repertoire, path: StrPath) -> None:
    for name in (link.protocol for link in profile.chain):
        if name not in known.protocols:
            raise InputError(f'{path}: chain: there is no protocol "{name}"; {suggest(name, known.protocols)}')

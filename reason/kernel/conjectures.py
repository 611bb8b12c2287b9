"""Which of several rival conjectures stand. Only a contradicted commitment attacks; prose never does."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

Argument = TypeVar("Argument", bound=Hashable)
Standing = Literal["supported", "untested", "refuted", "suspended"]
InquiryResolution = Literal["one_survivor", "underdetermined", "no_survivor"]


def grounded(
    arguments: Iterable[Argument], attacks: Iterable[tuple[Argument, Argument]]
) -> tuple[set[Argument], set[Argument]]:
    """The grounded extension, and the arguments that it attacks. Each attack is followed at most once."""
    targets: dict[Argument, list[Argument]] = {}
    attackers_left = dict.fromkeys(arguments, 0)
    for attacker, target in attacks:
        targets.setdefault(attacker, []).append(target)
        attackers_left[target] += 1
    accepted = [argument for argument, count in attackers_left.items() if not count]
    defeated: set[Argument] = set()
    for argument in accepted:
        for loser in targets.get(argument, ()):
            if loser not in defeated:
                defeated.add(loser)
                for relieved in targets.get(loser, ()):
                    attackers_left[relieved] -= 1
                    if not attackers_left[relieved]:
                        accepted.append(relieved)
    return set(accepted), defeated


class Commitments(NamedTuple):
    """The claims that must hold if a conjecture is right, and the earlier conjectures that it builds on."""

    checks: Sequence[str]
    premises: Sequence[str] = ()


def standings(conjectures: Mapping[str, Commitments], states: Mapping[str, str]) -> dict[str, Standing]:
    """The standing of each conjecture, from the `states` of claims. It is supported only if its commitments held."""
    attacks = [
        (("claim", claim), ("conjecture", name))
        for name, held in conjectures.items()
        for claim in held.checks
        if states.get(claim) == "contradicted"
    ]
    arguments = [*(("conjecture", name) for name in conjectures), *(attacker for attacker, _ in attacks)]
    accepted, defeated = grounded(arguments, attacks)
    result: dict[str, Standing] = {}
    for name, held in conjectures.items():
        premises = {result.get(premise, "suspended") for premise in held.premises}
        all_held = bool(held.checks) and all(states.get(claim) == "supported" for claim in held.checks)
        if ("conjecture", name) in defeated:
            result[name] = "refuted"
        elif ("conjecture", name) not in accepted or premises & {"refuted", "suspended"}:
            result[name] = "suspended"
        else:
            result[name] = "supported" if all_held and "untested" not in premises else "untested"
    return result


def resolution_of(conjectures: Mapping[str, Commitments], standing: Mapping[str, Standing]) -> InquiryResolution:
    """`one_survivor` when one supported conjecture is left, and some rival fell."""
    surviving = [name for name in conjectures if standing[name] in ("supported", "untested")]
    # One that another builds on is part of that explanation, and no rival to it.
    rivals = [name for name in surviving if not any(name in conjectures[other].premises for other in surviving)]
    if "refuted" not in standing.values():
        return "underdetermined"
    if len(rivals) == 1 and standing[rivals[0]] == "supported":
        return "one_survivor"
    return "underdetermined" if surviving else "no_survivor"

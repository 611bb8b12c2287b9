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
    """The claims that must hold if a conjecture is right, and the earlier conjectures that it builds on.

    It could be right `together` with some others. Its `idle` checks would hold under any rival, and so earn it nothing.
    One that still `awaits_criticism` settles no inquiry.
    """

    checks: Sequence[str]
    premises: Sequence[str] = ()
    together: Sequence[str] = ()
    idle: Sequence[str] = ()
    awaits_criticism: bool = False


def standings(conjectures: Mapping[str, Commitments], states: Mapping[str, str]) -> dict[str, Standing]:
    """The standing of each conjecture, from the `states` of claims. It is supported only if its commitments held."""
    attacks = [
        (("claim", claim), ("conjecture", name))
        for name, held in conjectures.items()
        for claim in held.checks
        if states.get(claim) == "contradicted"
    ]
    arguments = [*(("conjecture", name) for name in conjectures), *(attacker for attacker, _ in attacks)]
    # Nothing attacks a claim, so every conjecture that is not defeated is accepted.
    _, defeated = grounded(arguments, attacks)
    result: dict[str, Standing] = {}
    for name, held in conjectures.items():
        premises = {result.get(premise, "suspended") for premise in held.premises}
        all_held = not set(held.checks) <= set(held.idle) and all(
            states.get(claim) == "supported" for claim in held.checks
        )
        if ("conjecture", name) in defeated:
            result[name] = "refuted"
        elif premises & {"refuted", "suspended"}:
            result[name] = "suspended"
        else:
            result[name] = "supported" if all_held and "untested" not in premises else "untested"
    return result


def resolution_of(conjectures: Mapping[str, Commitments], standing: Mapping[str, Standing]) -> InquiryResolution:
    """`one_survivor` when all that survive are supported parts of one explanation, and some rival fell."""
    surviving = [name for name in conjectures if standing[name] in ("supported", "untested")]
    if "refuted" not in standing.values():
        return "underdetermined"
    if not surviving:
        return "no_survivor"
    links = {
        (name, other) for name in surviving for other in (*conjectures[name].premises, *conjectures[name].together)
    }
    joined = surviving[:1]
    for name in joined:
        joined += [each for each in surviving if each not in joined and links & {(name, each), (each, name)}]
    are_tested = all(standing[name] == "supported" and not conjectures[name].awaits_criticism for name in surviving)
    return "one_survivor" if are_tested and len(joined) == len(surviving) else "underdetermined"

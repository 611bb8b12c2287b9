"""The options and the set-up that every command which calls a model shares."""

import os
import stat
import sys
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from reason.cli.options.common import stacked
from reason_contracts.errors import suggest

if TYPE_CHECKING:
    from reason.ask.options import ProposalOptions
    from reason.models.options import ModelOptions
    from reason.settings.layers import Settings

_POSITIVE = click.IntRange(min=1)


def _amount(text: str) -> Decimal:
    try:
        amount = Decimal(text.removeprefix("$"))
    except InvalidOperation:
        raise ValueError("write an amount, such as 0.50") from None
    if not amount.is_finite() or abs(amount.adjusted()) > 30:
        raise ValueError("write an amount, such as 0.50")
    return amount


# The fields of the configuration's `run` block that have a flag: each one's type, and its help.
_RUN_FLAGS: dict[str, tuple[Any, str]] = {
    "provider": (str, "The service that runs the model. `reason models` lists them."),
    "model": (str, "The name of the model."),
    "base_url": (str, "The server's address, for the providers openai-compatible and azure."),
    "max_tokens": (_POSITIVE, "The most tokens in one reply, including the model's thinking.  [default: 16000]"),
    "timeout_ms": (_POSITIVE, "How long to wait for one reply, in milliseconds.  [default: 300000]"),
    "effort": (click.Choice(["low", "medium", "high"]), "How much a reasoning model should think before it replies."),
    "prompts": (
        click.Choice(["full", "outline", "short"]),
        "What the model is sent. With full, it can read any evidence that is not private. With outline, it gets names "
        "and sample values. short is a brief prompt for small models.  [default: full]",
    ),
    "max_model_calls": (_POSITIVE, "The most model calls that this command may make."),
    "max_output_tokens": (_POSITIVE, "The most tokens that the model may write, over all calls."),
    "max_total_tokens": (_POSITIVE, "The most tokens that may be sent and received, over all calls."),
    "max_seconds": (_POSITIVE, "The time limit for all model calls together, in seconds."),
    "max_cost": (_amount, "The most that the calls may cost. Needs both prices and --pricing-source."),
    "input_cost_per_million": (_amount, "The price of a million tokens sent to the model."),
    "output_cost_per_million": (_amount, "The price of a million tokens written by the model."),
    "pricing_source": (str, "A note of where those prices come from, which is kept with the cost."),
}

model_options = stacked(
    *(
        click.option(
            *(("-m", "--model") if name == "model" else (f"--{name.replace('_', '-')}",)),
            type=kind,
            metavar=None if isinstance(kind, click.Choice) else "TEXT" if kind is str else "N",
            help=explained,
        )
        for name, (kind, explained) in _RUN_FLAGS.items()
    ),
    click.option(
        "--seed",
        type=click.IntRange(0, 2**31 - 100),
        metavar="N",
        help="The random seed, for providers that accept one.",
    ),
    click.option(
        "--record",
        metavar="FILE",
        help="Save the model calls, so that `--provider replay --model FILE` can repeat them.",
    ),
)
proposing_options = stacked(
    model_options,
    click.option(
        "--file",
        "context",
        multiple=True,
        metavar="FILE",
        help="Background for the model to read. It is not evidence, so no check can use it.",
    ),
    click.option(
        "--samples",
        type=click.IntRange(1, 16),
        default=1,
        metavar="N",
        help="Ask the model N times, and keep only what the replies agree on.  [default: 1]",
    ),
    click.option(
        "--repairs",
        type=click.IntRange(0, 8),
        default=2,
        metavar="N",
        help="How many times the model may correct checks that did not hold.  [default: 2]",
    ),
)


def _safety_profile(context: click.Context, parameter: click.Parameter, name: str) -> str:
    from reason_contracts.results.answer import SAFETY_PROFILES

    if name not in SAFETY_PROFILES:
        raise click.BadParameter(suggest(name, SAFETY_PROFILES))
    return name


safety_profile_option = click.option("--safety-profile", default="current", hidden=True, callback=_safety_profile)


class ModelFlags(NamedTuple):
    run: dict[str, Any]
    seed: int | None = None
    record: str | None = None
    context: Sequence[str] = ()
    samples: int = 1
    repairs: int = 2

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "ModelFlags":
        run = {name: value for name in _RUN_FLAGS if (value := options.pop(name, None)) is not None}
        flags = cls(run, **{name: options.pop(name) for name in cls._fields[1:] if name in options})
        if flags.record is not None:
            from reason.evidence.destinations import RECORDING, Destination

            if flags.record in ("-", ""):
                raise click.UsageError("--record takes a file")
            Destination(flags.record, RECORDING)
        return flags

    def proposal(self, *, piped: bool = False) -> "ProposalOptions":
        """With `piped`, what is piped in is context too."""
        from reason.ask.options import ProposalOptions

        files = [*self.context, "-"] if piped and is_piped() else self.context
        return ProposalOptions({}, files, self.repairs, self.samples, self.seed)

    def model(self, settings: "Settings") -> "ModelOptions":
        from reason.models.options import ModelOptions

        return ModelOptions(settings, self.record)


def is_piped() -> bool:
    """A pipe or a file. A socket that a parent process left open would never end."""
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except (OSError, AttributeError, ValueError):
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)

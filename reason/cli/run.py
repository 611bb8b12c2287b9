"""`reason run`."""

from typing import TYPE_CHECKING, Any

import click

from reason.cli.check import judge_candidate, judging_options, show_claims
from reason.cli.options.common import fail_on_option
from reason.cli.options.model import ModelFlags, proposing_options
from reason.cli.options.owner import OwnerFlags
from reason.cli.options.resolver import ResolverFlags
from reason.cli.options.saving import artifact_file
from reason.cli.options.settings import load_settings
from reason.cli.output import Output
from reason_contracts.errors import ConfigurationError, Exit

if TYPE_CHECKING:
    from reason.kernel.verdict import FailOn


@click.command("run")
@fail_on_option()
@proposing_options
@judging_options
def run_command(output: Output, /, candidate: str | None, **options: Any) -> Exit:
    """Check claims and report the verdict, without failing on it.

    The claims come from --candidate, or else from a model that is asked the task in --input. Unlike `reason check`,
    it exits with 0 whatever the verdict is, unless you give --fail-on.

    \b
    Examples:
      reason run -e orders.csv --candidate agent.json --format json -o artifact.json
      reason run --input task.json --provider ollama --model qwen3:8b
    """
    flags = ModelFlags.taken_from(options)
    if candidate is None:
        return _judge_model(output, flags, **options)
    if "provider" in flags.run:
        raise ConfigurationError("give --candidate or --provider, not both")
    return judge_candidate(output, candidate, **options)


def _judge_model(
    output: Output, flags: ModelFlags, save_to: str | None, sign: str | None, fail_on: "FailOn | None", **options: Any
) -> Exit:
    from reason.ask.answer import AskRequest, run_ask
    from reason.check.result import as_live_result
    from reason.kernel.verdict import exit_code

    resolver = ResolverFlags.taken_from(options)
    settings = load_settings(output, flags.run, resolver)
    if not settings.config.run.provider:
        raise ConfigurationError("run needs --candidate or --provider; to run only your own checks, use `reason check`")
    owner = OwnerFlags(**options).side([sign, output.config, *flags.context], [save_to, flags.record])
    saved = artifact_file(save_to, sign)
    request = AskRequest(owner, flags.model(settings), proposal=flags.proposal(), resolvers=resolver.options(settings))
    with output.working():
        asked = run_ask(request)
    if saved:
        saved.write(asked.judgement.artifact)
    if output.format == "json":
        output.envelope(as_live_result(asked))
    else:
        show_claims(output, asked.judgement, asked.rounds)
    return exit_code(asked.judgement.ruling, fail_on)

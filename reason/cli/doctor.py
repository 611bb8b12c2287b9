"""`reason doctor`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import output_options
from reason.cli.output import Output

if TYPE_CHECKING:
    from reason_contracts.results.accounts import Diagnosis


def _described(found: "Diagnosis") -> Iterator[str]:
    health = found.provider
    facts = {
        "version": f"{found.versions['cli']}, on Python {found.versions['python']}",
        "config": (", ".join(found.config.sources) or "none") if found.config.valid else "not usable",
        "project": found.project_trust.replace("_", " "),
        "keyring": found.secret_store,
        "model": f"{health.provider} {health.model}, {health.tier or 'not measured'}" if health.model else "none",
        "live check": health.live_readiness,
        "mcp": found.mcp.replace("_", " "),
    }
    yield from (f"{name:12}{fact}" for name, fact in facts.items())
    for issue in found.issues:
        yield from (f"{issue.severity}: {issue.message}", f"  run: {issue.recovery}")
    yield f"status: {found.status}"


@click.command("doctor")
@click.option("--live-check", is_flag=True, help="Also make one short call to the model, which may be billed.")
@output_options("human", "json")
def doctor_command(output: Output, /, live_check: bool) -> None:
    """Look for problems in your setup, and say how to fix them.

    It looks at the configuration, the keyring, the model and the project's trust, and changes nothing.
    """
    from reason.admin.doctor import diagnose

    found = diagnose(output.config, discover=not output.no_config, live=live_check)
    output.result(found, lambda terminal: terminal.plain(_described(found)))

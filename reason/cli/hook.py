"""`reason hook`."""

import click

from reason.cli.output import Output
from reason.gate.hooks.agents import AGENTS
from reason_contracts.errors import InputError


@click.command("hook")
@click.argument("agent", type=click.Choice(list(AGENTS)))
@click.option(
    "--base",
    metavar="REF",
    help="The branch or commit that the change started from.  [default: the commit at which the agent's session began]",
)
@click.option(
    "--project", metavar="DIR", help="The folder that holds reason.toml, relative to the top of the repository."
)
@click.option("--no-config", is_flag=True, hidden=True, expose_value=False)
@click.pass_obj
def hook_command(output: Output, /, agent: str, base: str | None, project: str | None) -> None:
    """Run the gate when a coding agent is about to stop.

    You do not run this yourself. `reason init --hook AGENT` installs it, and the agent then calls it with an event on
    standard input.
    """
    from reason.evidence.disk import read_document
    from reason.gate.hooks.respond import Hook
    from reason_contracts.codec import to_json

    if not isinstance(event := read_document("-"), dict):
        raise InputError("standard input is no event of an agent's; it must be a JSON object")
    response = Hook(agent, event, project, base).respond()
    for line in response.to_person.splitlines():
        output.note(line)
    output.write(to_json(AGENTS[agent].answer(**response._asdict()), indent=0))

"""`reason serve`."""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import base_option, output_options
from reason.cli.options.model import ModelFlags, model_options
from reason.cli.options.owner import OwnerFlags, owner_options
from reason.cli.options.research import ResearchFlags, research_options, sources_option
from reason.cli.options.settings import load_settings
from reason.cli.output import Output

if TYPE_CHECKING:
    from reason.server.tools import Dispatcher

DEFAULT_PORT = 8470
_NOT_REPEATED = ("--print-registration", "--mcp")


@click.command("serve")
@click.option("--mcp", is_flag=True, help="Serve MCP on standard input and output instead of HTTP.")
@click.option(
    "--print-registration", is_flag=True, help="Print the JSON that adds this server to an MCP client, and exit."
)
@click.option("--open", "opens", is_flag=True, help="Open the web page in a browser.")
@click.option("--host", metavar="ADDRESS", help="The address to listen on.  [default: 127.0.0.1]")
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    help=f"The port to listen on, or 0 for any free port.  [default: {DEFAULT_PORT}]",
)
@click.option(
    "--max-runs",
    type=click.IntRange(1, 64),
    default=4,
    metavar="N",
    help="The most requests that may use the model at the same time.  [default: 4]",
)
@click.option(
    "--max-tokens-per-hour",
    type=click.IntRange(min=1),
    default=1_000_000,
    metavar="N",
    help="The most tokens that all requests together may use in an hour.  [default: 1000000]",
)
@click.option(
    "--all-sessions", is_flag=True, help="Also let callers read the sessions that you started outside this server."
)
@click.option(
    "--gate",
    is_flag=True,
    help="Let callers run `reason gate`. Its commands and its base are fixed when the server starts.",
)
@base_option
@owner_options
@research_options
@sources_option
@model_options
@output_options("human", "json")
def serve_command(
    output: Output,
    /,
    mcp: bool,
    print_registration: bool,
    opens: bool,
    host: str | None,
    port: int | None,
    **options: Any,
) -> None:
    """Offer reason over MCP, an HTTP API and a web page.

    You choose the evidence, the required checks and the model when you start the server. Callers can only send claims
    and questions.

    \b
    Examples:
      reason serve --mcp -e tests=junit.xml --check 'tests.failed == 0'
      reason serve --open
    """
    over_stdio = (mcp or print_registration) and host is None and port is None and not opens
    if print_registration and not over_stdio:
        raise click.UsageError("--print-registration is for stdio; leave out --host, --port and --open")
    try:
        dispatcher = _dispatcher(output, **options)
    finally:
        # Stdout is the protocol's, even for a failure.
        output.format = "human" if over_stdio else output.format
    # Commands hardly collect garbage, since they end so soon. A server must.
    gc.freeze()
    gc.set_threshold(10_000)
    # A light call waits this long for a heavy one each time that it needs the interpreter.
    sys.setswitchinterval(0.001)
    if print_registration:
        output.write(_registration())
    elif over_stdio:
        import anyio

        from reason.server.mcp import serve_stdio

        anyio.run(serve_stdio, dispatcher)
    else:
        _listen(output, dispatcher, host or "127.0.0.1", DEFAULT_PORT if port is None else port, opens=opens)


def _dispatcher(
    output: Output,
    max_runs: int,
    max_tokens_per_hour: int,
    all_sessions: bool,
    gate: bool,
    base: str | None,
    **options: Any,
) -> "Dispatcher":
    from reason.gate.project import find
    from reason.server.service import ServerOptions, Service
    from reason.server.tools import Dispatcher

    research, flags, owner = ResearchFlags.taken_from(options), ModelFlags.taken_from(options), OwnerFlags(**options)
    if owner.takes_stdin() or flags.record:
        raise click.UsageError("a server takes no standard input and no --record")
    served = ServerOptions(
        settings=load_settings(output, flags.run),
        owner=owner.side(),
        research=research.research(),
        root=Path(owner.root) if owner.root else None,
        seed=flags.seed,
        max_runs=max_runs,
        max_tokens_per_hour=max_tokens_per_hour,
        discover=not output.no_config,
        shares_sessions=all_sessions,
        gate=find(Path(), base) if gate or base else None,
    )
    with output.working():
        return Dispatcher(Service(served))


def _registration() -> bytes:
    """A client may start the server in any folder, so this one is named. -P keeps that folder off the import path."""
    from reason_contracts.codec import to_json

    given = [argument for argument in sys.argv[sys.argv.index("serve") + 1 :] if argument not in _NOT_REPEATED]
    arguments = ["-P", "-m", "reason", "-C", str(Path.cwd())]
    if "--no-config" in sys.argv[1 : sys.argv.index("serve")]:
        arguments.append("--no-config")
    return to_json(
        {"mcpServers": {"reason": {"command": sys.executable, "args": [*arguments, "serve", "--mcp", *given]}}}
    )


def _listen(output: Output, dispatcher: "Dispatcher", host: str, port: int, *, opens: bool) -> None:
    import threading
    import webbrowser

    from reason.server.listen import TOKEN_VARIABLE, listen
    from reason_contracts.addresses import is_local
    from reason_contracts.results.server import Listening

    def announce(listening: Listening, link: str) -> None:
        lines = [
            f"serving {listening.url}, with MCP at /mcp",
            f"the token is in {listening.token_file or TOKEN_VARIABLE}",
        ]
        output.result(listening, lambda terminal: terminal.plain(lines))
        if not is_local(f"//[{host}]" if ":" in host else f"//{host}"):
            output.note("note: this is plain HTTP, open to the network; put a TLS proxy in front of it")
        if opens:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        elif sys.stderr.isatty():
            output.note(f"this link opens the page once: {link}")

    listen(dispatcher, host, port, announce)

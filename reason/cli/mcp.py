"""`reason mcp`."""

import threading

import click

from reason.cli.options.common import output_options
from reason.cli.options.settings import load_settings
from reason.cli.output import Output


@click.group("mcp")
def mcp_command() -> None:
    """Sign in to or out of a remote MCP server.

    This is the server that your configuration names as a source of evidence. To offer reason itself over MCP, use
    `reason serve --mcp`.
    """


@mcp_command.command("login")
@click.option("--no-browser", is_flag=True, help="Print the address to visit, without opening a browser.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The local port that the browser returns to.  [default: any free port]",
)
@click.option(
    "--wait",
    type=click.IntRange(1, 3600),
    default=300,
    metavar="SECONDS",
    help="How long to wait for you to sign in.  [default: 300]",
)
@output_options("human", "json")
def login_command(output: Output, /, no_browser: bool, port: int, wait: int) -> None:
    """Sign in with a browser, and store the tokens in the keyring."""
    import webbrowser

    from reason.admin.mcp_login import sign_in

    def show(address: str) -> None:
        output.note(f"Sign in at {address}")
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    done = sign_in(load_settings(output).config.resolution, show, wait, port)
    output.result(done, lambda terminal: terminal.plain([f"signed in: {done.endpoint}"]))


@mcp_command.command("logout")
@output_options("human", "json")
def logout_command(output: Output, /) -> None:
    """Remove the server's tokens from the keyring."""
    from reason.admin.mcp_login import sign_out

    done = sign_out(load_settings(output).config.resolution)
    state = "signed out" if done.changed else "not signed in"
    output.result(done, lambda terminal: terminal.plain([f"{state}: {done.endpoint}"]))

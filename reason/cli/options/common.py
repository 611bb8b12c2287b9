"""The options that several commands share."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from reason.cli.output import Output
from reason_contracts.errors import Exit, InputError, NameClashError, suggest

if TYPE_CHECKING:
    from reason.evidence.load import Declared, Evidence
    from reason_contracts.claims import Verdict

F = TypeVar("F", bound=Callable[..., Any])


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _remember(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    output: Output = context.obj
    output.command = context.command_path.removeprefix("reason ")
    name = str(parameter.name)
    setattr(output, name, value or output.no_config if name == "no_config" else value)
    if name == "format":
        output.format_was_chosen = context.get_parameter_source(name) is not click.core.ParameterSource.DEFAULT
    if output.no_config and output.config is not None:
        raise click.UsageError("give --config or --no-config, not both")


def output_options(*formats: str) -> Callable[[F], F]:
    """`--format`, whose default is the first of `formats`, and `--plain`. The command is passed the Output."""
    kept: dict[str, Any] = {"callback": _remember, "expose_value": False, "is_eager": True}
    return stacked(
        click.option("-f", "--format", type=click.Choice(formats), default=formats[0], show_default=True, **kept),
        click.option("--plain", is_flag=True, help="No colour and no progress.", **kept),
        click.option("--config", metavar="FILE", help="A configuration file, over the others.", **kept),
        click.option("--no-config", is_flag=True, help="Read no configuration file.", **kept),
        click.pass_obj,
    )


def _pairs(context: click.Context, parameter: click.Parameter, values: Sequence[str]) -> list[tuple[str, str]]:
    pairs = [value.partition("=")[::2] for value in values]
    if not all(key.strip() and value.strip() for key, value in pairs):
        raise click.BadParameter(f"write it as {parameter.metavar}")
    return [(key.strip(), value) for key, value in pairs]


def pair_option(*names: str, metavar: str = "KEY=VALUE", help: str) -> Callable[[F], F]:
    return click.option(*names, multiple=True, metavar=metavar, callback=_pairs, help=help)


evidence_options = stacked(
    click.option("-e", "--evidence", "files", multiple=True, metavar="[NAME=]PATH", help="A file, glob or folder."),
    click.option("--input", metavar="FILE", help="Evidence, checks and definitions in one document."),
    pair_option("--fact", "facts", help="A fact that you vouch for."),
    pair_option("--option", "options", metavar="NAME.OPTION=VALUE", help="How to read evidence: orders.decimal=,"),
    click.option("--root", type=click.Path(exists=True, file_okay=False), help="What paths are relative to."),
)
owner_options = stacked(
    evidence_options,
    click.option("--check", "checks", multiple=True, metavar="CHECK", help="A check that must hold."),
    pair_option("--hypothesis", "hypotheses", help="A key that must have exactly this value."),
    click.option("--receipts", metavar="FILE", help="Conclusions of verifiers that you trust."),
)


def fail_on_option(default: str | None = None) -> Callable[[F], F]:
    explained = "Exit 3 on reject; with unknown, also exit 4 on unknown."
    choices = click.Choice(["reject", "unknown"])
    return click.option("--fail-on", type=choices, default=default, show_default=True, help=explained)


yes_option = click.option("--yes", is_flag=True, help="Do not ask.")


def confirm(question: str, *, yes: bool, preview: str = "--dry-run") -> None:
    if not yes and not sys.stdin.isatty():
        raise click.UsageError(f"there is nobody to ask; pass --yes, or {preview}")
    if not yes:
        click.confirm(question, abort=True, err=True)


def gate(fail_on: str | None, verdict: "Verdict", required_open: int) -> Exit:
    """`required_open` counts the owner's checks that are undecided, any of which fails either gate."""
    if fail_on is None or verdict == "accept":
        return Exit.COMPLETED
    if verdict == "reject":
        return Exit.REJECT
    return Exit.UNKNOWN if fail_on == "unknown" or required_open else Exit.COMPLETED


class OwnersSide(NamedTuple):
    """The owner's options, as given."""

    files: Sequence[str]
    input: str | None
    facts: Sequence[tuple[str, str]]
    options: Sequence[tuple[str, str]]
    root: str | None
    checks: Sequence[str] = ()
    hypotheses: Sequence[tuple[str, str]] = ()
    receipts: str | None = None

    def declare(self, *other_paths: str | None) -> "Declared":
        """`other_paths` are the command's own, which compete for standard input."""
        from reason.evidence.load import declare

        files = self._file_specs()
        if [self.input, self.receipts, *other_paths, *(spec["path"] for spec in files.values())].count("-") > 1:
            raise InputError("standard input can be read only once; give a path for all but one")
        return declare(self.input, files, facts=self.facts, hypotheses=self.hypotheses, root=self.root)

    def load(self, *other_paths: str | None) -> "Evidence":
        with click.get_current_context().obj.reading():
            return self.declare(*other_paths).load()

    def takes_stdin(self, *other_paths: str | None) -> bool:
        return "-" in (self.input, self.receipts, *other_paths, *(given.rpartition("=")[2] for given in self.files))

    def _file_specs(self) -> dict[str, dict[str, Any]]:
        from reason.evidence.files import default_name

        specs: dict[str, dict[str, Any]] = {}
        for given in self.files:
            name, equals, path = given.partition("=")
            if not (equals and name.replace("-", "_").isidentifier()):
                name, path = default_name(given), given
            if not path or not name.strip("_"):
                raise click.UsageError(f"-e {given}: write it as -e NAME=PATH")
            if name in specs:
                raise NameClashError(f'two files are named "{name}"; name each, as in -e NAME=PATH, or use a glob')
            specs[name] = {"path": path}
        for key, value in self.options:
            name, _, option = key.partition(".")
            if name not in specs or option in ("", "path"):
                raise click.UsageError(
                    f"--option {key}: write NAME.OPTION=VALUE for a name of -e; {suggest(name, specs)}"
                )
            typed = int(value[:9]) if value.isdecimal() and option == "header_line" else value
            specs[name][option] = {"true": True, "false": False}.get(value, typed)
        return specs

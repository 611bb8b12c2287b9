"""The options that give the owner's side: evidence, checks and receipts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from reason.cli.options.common import pair_option, stacked
from reason_contracts.errors import InputError, NameClashError, suggest

if TYPE_CHECKING:
    from reason.evidence.case import OwnersSide

evidence_options = stacked(
    click.option(
        "-e",
        "--evidence",
        "files",
        multiple=True,
        metavar="[NAME=]PATH",
        help="A file, glob or folder to check against. Checks call it NAME, which defaults to the file's name "
        "without its extension. Can be repeated.",
    ),
    click.option(
        "--input", metavar="FILE", help="A JSON, TOML or YAML file that lists evidence, checks and definitions."
    ),
    pair_option("--fact", "facts", help="A value that checks can use as evidence, such as limit=500."),
    pair_option(
        "--option",
        "options",
        metavar="NAME.OPTION=VALUE",
        help="How to read a file that you gave with -e. For example, orders.decimal=, reads 1,5 as 1.5.",
    ),
    click.option(
        "--root", type=click.Path(exists=True, file_okay=False), help="The folder that evidence paths are relative to."
    ),
)
owner_options = stacked(
    evidence_options,
    click.option(
        "--check", "checks", multiple=True, metavar="CHECK", help="A check of your own that must hold. Can be repeated."
    ),
    pair_option("--hypothesis", "hypotheses", help="Require the fact KEY to have exactly this value."),
    pair_option(
        "--alias",
        "aliases",
        metavar="WORDS=NAME",
        help="Other words that a sentence may use for a name in the evidence, such as Newark=EWR.",
    ),
    click.option("--receipts", metavar="FILE", help="A JSON file of conclusions from other verifiers that you trust."),
)
task_option = click.option(
    "--task",
    metavar="TEXT",
    help="What the files leave unsaid and a sentence may assume, such as 'Acme in 2026, in dollars'.",
)


class OwnerFlags(NamedTuple):
    files: Sequence[str]
    input: str | None
    facts: Sequence[tuple[str, str]]
    options: Sequence[tuple[str, str]]
    root: str | None
    checks: Sequence[str] = ()
    hypotheses: Sequence[tuple[str, str]] = ()
    receipts: str | None = None
    aliases: Sequence[tuple[str, str]] = ()
    task: str | None = None

    def side(self, reads: Sequence[str | None] = (), writes: Sequence[str | None] = ()) -> "OwnersSide":
        """`reads` and `writes` are the paths in the command's other flags. No evidence file is read yet."""
        from reason.evidence.case import OwnersSide, refuse_overwriting
        from reason.evidence.load import declare

        files, inputs = self._file_specs(), [path for path in (self.input, self.receipts, *reads) if path]
        if [*inputs, *(spec["path"] for spec in files.values())].count("-") > 1:
            raise InputError("standard input can be read only once; give a path for all but one")
        if outputs := [path for path in writes if path]:
            refuse_overwriting(outputs, inputs)
        declared = declare(
            self.input, files, facts=self.facts, hypotheses=self.hypotheses, aliases=dict(self.aliases), root=self.root
        )
        declared.brief.task = self.task or declared.brief.task
        return OwnersSide(declared, self.checks, self.receipts or (), outputs)

    def takes_stdin(self, *reads: str | None) -> bool:
        return "-" in (self.input, self.receipts, *reads, *(given.rpartition("=")[2] for given in self.files))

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
                advice = suggest(name, specs) if specs else f"give that file again, as in -e {name}=PATH"
                raise click.UsageError(f"--option {key}: write NAME.OPTION=VALUE for a name of -e; {advice}")
            typed = int(value[:9]) if value.isdecimal() and option.endswith("_line") else value
            specs[name][option] = {"true": True, "false": False}.get(value, typed)
        return specs

"""Prints, as JSON, all that a program can name in the `reason` that runs this file. Any release can run it."""

import inspect
import json

import click

import reason
from reason.cli.app import app


def commands(command, name):
    yield name
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"{name} {flag}" if parameter.is_flag else f"{name} {flag} VALUE"
                yield from (f"{name} {flag} {choice}" for choice in getattr(parameter.type, "choices", ()))
        else:
            yield from (f"{name} {choice}" for choice in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            yield from commands(command.get_command(context, word), f"{name} {word}")


def python_names():
    for name in reason.__all__:
        yield f"reason.{name}"
        value = getattr(reason, name)
        if inspect.isfunction(value) or name == "Research":
            for position, parameter in enumerate(inspect.signature(value).parameters.values()):
                is_positional = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
                yield f"reason.{name}({parameter.name})"
                if is_positional:
                    yield f"reason.{name}({parameter.name} at {position})"
                if parameter.default is not parameter.empty:
                    yield f"reason.{name}({parameter.name} left out)"


if __name__ == "__main__":
    print(json.dumps([*commands(app, "reason"), *python_names()]))

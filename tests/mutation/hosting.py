"""Running the command, and putting a mutant in place, inside this process. No source file is ever changed."""

import gc
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType, ModuleType
from unittest import mock

import reason
from tests.support import PROJECT

KERNEL = PROJECT / "reason" / "kernel"


def run_here(shell, *arguments, stdin="", env=None):
    """Stands in for `Shell.run`, since a new process would be slow, and would not hold the mutant."""
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as given,
        tempfile.TemporaryFile("w+", encoding="utf-8") as out,
        tempfile.TemporaryFile("w+", encoding="utf-8") as err,
        mock.patch.multiple(sys, stdin=given, stdout=out, stderr=err),
        mock.patch.dict(os.environ, shell.env | (env or {}), clear=True),
        chdir(shell.folder),
    ):
        given.write(stdin)
        given.seek(0)
        code = import_module("reason.cli.app").run(list(map(str, arguments)))
        out.seek(0)
        err.seek(0)
        done = subprocess.CompletedProcess(arguments, code, out.read(), err.read())
    assert "internal error" not in done.stdout + done.stderr
    return done


def forget():
    """Empty the kernel's caches, which would otherwise answer in a mutant's place."""
    for name, module in list(sys.modules.items()):
        if name.startswith("reason.kernel"):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def live_functions():
    codes = ((each, each.__code__) for each in gc.get_objects() if type(each) is FunctionType)
    return {(code.co_filename, code.co_qualname): f for f, code in codes if code.co_filename.startswith(str(KERNEL))}


def _codes(code):
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


def install(module_code, function, functions):
    """Swap one function's code. For a change outside any function, import the package anew."""
    path = module_code.co_filename
    new = next((code for code in _codes(module_code) if code.co_qualname == function), None)
    if new and new.co_freevars == functions[path, function].__code__.co_freevars:
        functions[path, function].__code__ = new
        return
    usual = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: module_code if loader.path == path else usual(loader, name)
    for name in [name for name in sys.modules if name.startswith("reason.")]:
        del sys.modules[name]
        vars(reason).pop(name.removeprefix("reason."), None)
    for name in reason.__all__:
        vars(reason).pop(name, None)
    for module in [module for name, module in sys.modules.items() if name.startswith("tests.")]:
        for name, value in vars(module).items():
            if isinstance(value, type | FunctionType) and value.__module__.startswith("reason."):
                setattr(module, name, getattr(import_module(value.__module__), value.__name__))
            elif isinstance(value, ModuleType) and value.__name__.startswith("reason."):
                setattr(module, name, import_module(value.__name__))

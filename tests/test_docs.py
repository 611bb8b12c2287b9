"""Runs the examples of the README and the manual, each page in a folder of its own.

A fenced block with `title="NAME"` is saved as that file. A `console` block is a transcript, in which `...`
stands for anything. A `pycon` block is a doctest. Every page starts with the demo's files and its test report.
"""

import doctest
import json
import re
import runpy
import shutil
import subprocess
import sys

import pytest

from tests.scripted import is_audit
from tests.support import FIXTURES, PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
WITH_A_MODEL = {"README.md", "asking.md"}
IN_A_REPOSITORY = {"README.md", "gate.md"}
AUTHOR = {f"GIT_{role}_{field}": "a@b.invalid" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}
# Loading every plugin of this environment would take most of the time of each pytest run in an example.
FEW_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "pytest_cov.plugin"}


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    shutil.copytree(FIXTURES / "demo", folder, dirs_exist_ok=True)
    subprocess.run([sys.executable, "-m", "pytest", "--junitxml=junit.xml"], cwd=folder, capture_output=True)
    return folder


def scripted_reply(request):
    eu, us = (f"sum(r.amount for r in orders if r.region == '{region}')" for region in ("EU", "US"))
    if is_audit(request):
        return ["len(orders) == 8", ""]
    if request["messages"][1]["content"].endswith("than US?"):
        return {"yes_if": f"{eu} > {us}"}
    return {"claims": [{"statement": "EU orders came to a total amount of {}.", "check": eu}]}


def run_transcript(shell, transcript):
    status = 0
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE):
        script = f"(exit {status}); {command}"
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(script, shell=True, cwd=shell.folder, env=shell.env, text=True, **pipes)
        status = done.returncode
        if not doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS):
            assert done.stdout == expected, command


def run_examples(page, shell, model):
    """The shell's folder already has the demo's files."""
    if page.name in WITH_A_MODEL:
        model.says(scripted_reply)
        run = {"provider": "openai-compatible", "base_url": model.url, "model": "scripted"}
        shell.write(f"{shell.env['REASON_HOME']}/config.json", {"schema_version": "reason-config-v1", "run": run})
    shell.env |= AUTHOR | FEW_PLUGINS
    if page.name in IN_A_REPOSITORY:
        run_transcript(shell, "$ git init -qb main && git add . && git commit -qm Demo\n")
    names = {}
    for language, title, body in BLOCK.findall(page.read_text()):
        if title:
            shell.write(title, body)
        elif language == "console":
            run_transcript(shell, body)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
            names = example.globs


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(console|pycon)", p.read_text())], ids=lambda p: p.name
)
def test_examples(page, shell, demo, model, monkeypatch):
    shutil.copytree(demo, shell.folder, dirs_exist_ok=True)
    monkeypatch.chdir(shell.folder)
    run_examples(page, shell, model)


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {f"{slug}-{seen}" if (seen := slugs[:at].count(slug)) else slug for at, slug in enumerate(slugs)}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [*PAGES, PROJECT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert {f"docs/{page.name}" for page in manual} <= set(links(readme))


def test_the_command_reference_is_current():
    generator = runpy.run_path(str(PROJECT / "docs" / "make_commands.py"))
    assert generator["PAGE"].read_text() == generator["page"](), "docs/commands.md is stale: run `make docs`"


def test_the_figures_in_the_readme_hold(shell):
    flags = "--input", "docs/figures.toml", "--candidate", "README.md", "--format", "json"
    claims = json.loads(shell.run("-C", PROJECT, "check", *flags).stdout)["result"]["outcome"]["artifact"]["claims"]
    assert [claim["problems"] for claim in claims if "check" in claim] == [[]] * 4

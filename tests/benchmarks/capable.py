"""A capable model on 60 questions and 10 incidents, through reason and alone.

Usage: python -m tests.benchmarks.capable ask|ask-alone|inquire|inquire-alone FOLDER [ID ...], with
REASON_TEST_BASE_URL and REASON_TEST_MODEL naming a model. Each answer is printed under the right one, for a reader to
grade, and the exchanges are recorded in FOLDER. `inquire-alone` spends what `inquire` did, so run that first.
"""

import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

from reason.models.options import ModelOptions
from reason.settings.load import load_settings
from reason_contracts.generation import Message, Prompt

RUN = {
    "provider": "openai-compatible",
    "base_url": os.environ.get("REASON_TEST_BASE_URL"),
    "model": os.environ.get("REASON_TEST_MODEL"),
    "timeout_ms": 3_600_000,
}
FLAGS = ["--no-config", *(f"--{name.replace('_', '-')}={value}" for name, value in RUN.items())]
CHARACTERS_A_TOKEN = 4


def run_reason(folder, *arguments):
    done = subprocess.run([sys.executable, "-m", "reason", *arguments], cwd=folder, capture_output=True, text=True)
    return done.stdout + done.stderr


def complete(system, text):
    model = ModelOptions(load_settings(discover=False, run=RUN)).open()
    return model.complete(Prompt(system, (Message("user", text),), None)).text


def ask(folder, questions):
    (each,) = questions
    said = run_reason(folder, "ask", each["question"], f"-e{each['file']}", f"--record={each['id']}.json", *FLAGS)
    return f"{each['id']} {each['question']} [{each['answer']}]\n{said}"


def ask_alone(folder, questions):
    """The model sees the whole file."""
    asked = "\n".join(f"{each['id']} {each['question']}" for each in questions)
    system = "Answer each question from the file, on a line that starts with its id. Say so if it cannot be told."
    said = complete(system, f"{(folder / questions[0]['file']).read_text()}\n\n{asked}")
    return "\n".join([*(f"{each['id']} [{each['answer']}]" for each in questions), said])


def inquire(folder, incidents):
    (each,) = incidents
    name = each["id"]
    files = [f"-e{path.name}" for path in sorted((folder / name).iterdir())]
    kept = f"--store=../{name}.sqlite", f"--record=../{name}.json"
    return f"{name} [{each['cause']}]\n{run_reason(folder / name, 'inquire', each['question'], *files, *kept, *FLAGS)}"


def inquire_alone(folder, incidents):
    """The model sees evenly spaced lines of the long files, as many as the inquiry's tokens would buy."""
    (each,) = incidents
    calls = json.loads((folder / f"{each['id']}.json").read_text())["calls"]
    tokens = sum(call["completion"]["usage"]["total_tokens"] for call in calls)
    files = {path.name: path.read_text().splitlines() for path in sorted((folder / each["id"]).iterdir())}
    step = math.ceil(sum(len(line) + 1 for lines in files.values() for line in lines) / (tokens * CHARACTERS_A_TOKEN))
    shown = (f"# {name}\n" + "\n".join(lines[:: step if len(lines) > 100 else 1]) for name, lines in files.items())
    system = f"Name the cause in two or three sentences. You see one line in {step} of each long file."
    said = complete(system, "\n\n".join([*shown, each["question"]]))
    return f"{each['id']} [{each['cause']}] {tokens:,} tokens, one line in {step}\n{said}"


def main(name, folder, *ids):
    way = {"ask": ask, "ask-alone": ask_alone, "inquire": inquire, "inquire-alone": inquire_alone}[name]
    kind, folder = "questions" if name.startswith("ask") else "incidents", Path(folder)
    if not (key := folder / f"{kind}.json").exists():
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.made_{kind}", folder], check=True)
    items = [each for each in json.loads(key.read_text()) if each["id"] in ids or not ids]
    groups = [list(group) for _, group in groupby(items, lambda each: each["file" if way is ask_alone else "id"])]
    with ThreadPoolExecutor(len(groups)) as pool:
        for said in pool.map(lambda group: way(folder, group), groups):
            print(said, end="\n\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""One model on the incidents, by inquiry and by plain voting, at the same number of tokens.

Usage: python -m tests.benchmarks.inquiries, with REASON_TEST_BASE_URL and REASON_TEST_MODEL naming a model.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

from reason.models.options import ModelOptions
from reason.models.replies import TEXT, closed
from reason.models.request import request
from reason.settings.load import load_settings
from reason_contracts.errors import BudgetError, ProviderError
from reason_contracts.generation import Message, Prompt
from tests.benchmarks.incidents import INCIDENTS

TOKENS = 8_000
RUN = {
    "provider": "openai-compatible",
    "base_url": os.environ.get("REASON_TEST_BASE_URL"),
    "model": os.environ.get("REASON_TEST_MODEL"),
}


def named(incident, text):
    """The one cause that a text names, if it names just one."""
    causes = [
        cause
        for cause in (incident.true_cause, *incident.rivals)
        if cause.suspect in text.lower() or cause.words.removeprefix("the ") in text.lower()
    ]
    return causes[0] if len(causes) == 1 else None


def by_inquiry(incident):
    """The cause that the supported conjectures name, if they agree; and the tokens used."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in incident.files.items():
            Path(folder, name).write_text(text)
        flags = [
            f"--{name.replace('_', '-')}={value}"
            for name, value in (RUN | {"token_budget": TOKENS, "max_tokens": 200}).items()
        ]
        command = [
            sys.executable,
            "-m",
            "reason",
            "inquire",
            incident.question,
            *(f"-e{name}" for name in incident.files),
            *flags,
        ]
        done = subprocess.run(
            [*command, "--store=s.db", "--no-config", "--format=json"], cwd=folder, capture_output=True
        )
    result = json.loads(done.stdout)["result"]
    if "failure" in result:
        print(f"  {result['failure']['message']}", file=sys.stderr)
        return None, 0
    for each in (*result["surviving"], *result["refuted"]):
        print(
            f"  {each['status']}: {each['statement']} {[c['statement'] for c in each['artifact']['claims']]}",
            file=sys.stderr,
        )
    causes = {named(incident, each["statement"]) for each in result["surviving"] if each["status"] == "supported"} - {
        None
    }
    return causes.pop() if len(causes) == 1 else None, result["usage"]["total_tokens"]


def by_voting(incident):
    """The model reads the files whole, and answers again and again."""
    settings = load_settings(discover=False, run=RUN | {"max_total_tokens": TOKENS, "max_tokens": 40})
    model, votes = ModelOptions(settings).open(), Counter()
    asked = Message("user", "\n".join([*incident.files.values(), incident.question]))
    for seed in count():
        try:
            prompt = Prompt("Name the one cause, in JSON.", (asked,), closed(cause=TEXT), None, 0.7, seed)
            votes[named(incident, request(model, prompt, str).required(model, "cause"))] += 1
        except ProviderError:
            continue
        except BudgetError:
            break
    del votes[None]
    (first, most), (_, next_most), *_ = [*votes.most_common(), (None, 0), (None, 0)]
    return first if most > next_most else None, model.meter.spent.total_tokens


if __name__ == "__main__":
    for way in (by_inquiry, by_voting):
        counts = Counter()
        for incident in INCIDENTS:
            cause, tokens = way(incident)
            counts.update(
                {
                    "no answer" if cause is None else "right" if cause == incident.true_cause else "wrong": 1,
                    "tokens": tokens,
                }
            )
        print(f"{way.__name__}: {dict(sorted(counts.items()))}", flush=True)

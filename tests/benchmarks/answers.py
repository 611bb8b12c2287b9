"""Ask one small model the same questions alone and through reason.

Usage: python -m tests.benchmarks.answers [--tuning], with REASON_TEST_BASE_URL and REASON_TEST_MODEL naming a model.
"""

import csv
import io
import json
import os
import sys
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path

import reason
from reason.ask.answer import AskRequest, run_ask
from reason.ask.options import ProposalOptions
from reason.evidence.case import OwnersSide
from reason.kernel.answer import finalize
from reason.models.options import ModelOptions
from reason.models.replies import TEXT, closed
from reason.models.request import request
from reason.reports.claim_view import finding
from reason.settings.load import load_settings
from reason_contracts.errors import ProviderError
from reason_contracts.generation import Message, Prompt
from tests.benchmarks import questions

ALONE = 'Answer from the table with one number or name, in JSON. If it cannot be told, reply {"answer": ""}.'
SHIPS = "name,port,gross tons\nVega,Oslo,30\nLyra,Kiel,12\nMira,Oslo,25\n"
EXAMPLES = {
    f"{SHIPS}\nHow many ships have the port Oslo?": "2",
    "What is the total gross tons?": "67",
    "Which name has the lowest gross tons?": "Lyra",
    "What is the port of Vega?": "Oslo",
}


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def alone(question, model, settings):
    """The answer or None, and how it came about. The model sees the whole table."""
    shown = [(Message("user", q), Message("assistant", json.dumps({"answer": a}))) for q, a in EXAMPLES.items()]
    asked = Message("user", f"A new table:\n{as_csv(question.rows)}\n{question.text}")
    reply = request(model, Prompt(ALONE, (*sum(shown, ()), asked), closed(answer=TEXT)), json.loads)
    return reply.required(model, "answer")["answer"].strip() or None, ""


def through_reason(question, model, settings):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data.csv").write_text(as_csv(question.rows))
        evidence = reason.load(files=["data.csv"], root=folder)
    asked = AskRequest(OwnersSide(evidence), ModelOptions(settings), question.text, ProposalOptions(repairs=1))
    claims = run_ask(asked, model).judgement.claims
    told = [finding(claim) for claim in claims if claim.state == "supported" and finalize(claims).text]
    return next(iter(told), None), [claim.statement for claim in claims]


def main(tuning):
    run = {"provider": "openai-compatible", "base_url": os.environ["REASON_TEST_BASE_URL"], "max_tokens": 120}
    run |= {"model": os.environ["REASON_TEST_MODEL"], "timeout_ms": 600_000, "prompts": "short"}
    settings = load_settings(discover=False, run=run)
    asked = questions.wikipedia(2 if tuning else 9, tuning=tuning)
    asked += questions.annual_reports(2 if tuning else 8, tuning=tuning)
    for way in (through_reason,) if tuning else (through_reason, alone):
        for corpus, group in groupby(asked, lambda question: question.corpus):
            counts = Counter()
            for question in group:
                model = ModelOptions(settings).open()
                try:
                    given, checks = way(question, model, settings)
                except ProviderError as error:
                    if error.failure_class != "protocol":
                        raise
                    given, checks = None, "an unusable reply"
                    counts["of those, unusable replies"] += 1
                grade = "withheld" if given is None else "right" if questions.is_right(question, given) else "wrong"
                counts.update({grade: 1, "tokens": model.meter.spent.total_tokens})
                print(f"  {grade}: {question.text} [{question.answer}] {given} {checks}", file=sys.stderr, flush=True)
            print(f"{way.__name__}, {corpus}: {dict(sorted(counts.items()))}", flush=True)


if __name__ == "__main__":
    main("--tuning" in sys.argv)

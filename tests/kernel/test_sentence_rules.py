"""Model-written sentences on either side of the rules. In `sentence_rules`, + is true and - is false."""

from pathlib import Path

import pytest

import reason
from tests.kernel.sentence_cases import FILES

MORE_FILES = {
    "nations.csv": "country,year,lifeExp\nChad,1952,38\nChad,2007,50\nZambia,1952,44\nZambia,2007,42\n"
    "Eswatini,1952,41\nEswatini,2007,39.6\n",
    "runners.csv": "name,age,duration\nAda,40,61\nBen,30,75\nCal,25,90\n",
    "sleepers.csv": "guest,sleep_time,water\nAda,6,3\nBen,8,2\n",
    "weather.csv": "date,wind\n2026-01-30,4\n2026-01-31,9\n2026-02-01,1\n2026-02-02,3\n",
    "cars.csv": "model,origin,mpg\nCorolla,Japan,30\nCivic,Japan,34\nGolf,Europe,28\nPinto,USA,20\n",
    "requests.csv": "path,status,bytes\n/a,502,10\n/b,502,20\n/a,200,3000\n/c,404,5\n/c,200,4000\n",
    "accounts.csv": "(in thousands),2025,2024\nRevenue,400,300\nGross profit,100,90\nInterest expense,(30),(20)\n"
    "Operating income,(10),50\nShort-term debt,5,6\nLong-term debt,45,44\n",
    "bills.csv": "vendor,amount,currency\nAcme,30,EUR\nAcme,20,EUR\nZenith,70,USD\n",
    "prices.csv": "ticker,change,price\nAAA,-4,20\nBBB,6,30\n",
    "league.csv": "team,rank,points,week\nLions,1,30,1\nBears,2,25,2\nHawks,3,10,3\n",
    "shops.csv": "shop,city,takings\nAlba,Leeds,90\nBrio,York,70\nCova,York,50\nDune,Leeds,20\n",
    "policy.txt": "Refunds are not given after thirty days. Staff must wear a badge.\n",
}
BLOCKS = {
    f"{path.stem}-{number}": block.splitlines()
    for path in sorted(Path(__file__).with_name("sentence_rules").glob("*.txt"))
    for number, block in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n"), 1)
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    for name, text in (FILES | MORE_FILES).items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def evidence(folder):
    return reason.load(files=list(FILES | MORE_FILES), root=folder)


def judged(evidence, folder, check, text):
    """As `context >> sentence`, it stands in a report: after the context if that is a sentence, or else under it."""
    if " >> " not in text:
        return reason.check(evidence=evidence, candidate=[{"statement": text, "check": check}]).claims[0]
    context, sentence = text.split(" >> ")
    opening = f"{context} " if context.endswith(".") else f"# {context}\n\n"
    report = folder / "report.md"
    report.write_text(f"{opening}{sentence} <!-- check: {check} -->\n")
    claims = reason.check(evidence=evidence, candidate=report).claims
    return next(claim for claim in claims if claim.proposed_statement == sentence)


def wrongly_judged(evidence, folder, check, lines):
    assert reason.check(check, evidence=evidence), check
    claims = [judged(evidence, folder, check, line[2:]) for line in lines]
    return [
        (line, *(problem.message for problem in claim.problems))
        for line, claim in zip(lines, claims, strict=True)
        if (claim.state == "supported") != (line[0] == "+")
    ]


@pytest.mark.parametrize("name", BLOCKS)
def test_true_sentences_are_supported_and_false_ones_are_not(evidence, folder, name):
    """A block is a check and its sentences. It may open with a line `task: ...`."""
    check, *lines = BLOCKS[name]
    if check.startswith("task: "):
        task, (check, *lines) = check.removeprefix("task: "), lines
        files = [file for file in FILES | MORE_FILES if Path(file).stem in check]
        evidence = reason.load({"task": task}, files=files, root=folder)
    assert wrongly_judged(evidence, folder, check, lines) == []

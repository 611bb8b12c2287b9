"""Time the standard workloads beside OPA, and check both tools' answers. Usage: make bench [ARGS=SEED]"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import reason
from tests.benchmarks import shapes
from tests.benchmarks.timing import BARE_IMPORT, per_call, race

GENERATOR = Path(__file__).parents[3] / "shared" / "tools" / "workloads.py"


def false_claims(output, *, lines=False):
    if lines:
        claims = [claim for line in output.read_bytes().splitlines() for claim in json.loads(line)["claims"]]
    else:
        claims = json.loads(output.read_bytes())["result"]["outcome"]["artifact"]["claims"]
    if undecided := [claim for claim in claims if claim["state"] not in ("supported", "contradicted")]:
        sys.exit(f"a claim was left undecided: {undecided[0]}")
    return sum(claim["state"] == "contradicted" for claim in claims)


def expect(name, found, wanted):
    if found != wanted:
        sys.exit(f"{name}: {found} claims came out false, not {wanted}")


def beside_opa(workloads, folder):
    print(f"{'':8}{'reason':>18}{'OPA':>18}  OPA/reason  wrong answers of OPA")
    for name, rounds in {"table": 5, "batch": 9, "large": 9, "small": 30}.items():
        ours, theirs = race([workloads[name]["reason"], workloads[name]["opa"]], folder, rounds)
        expect(name, false_claims(ours.output, lines=name == "batch"), workloads[name]["false"])
        wrong = abs(len(json.loads(theirs.output.read_bytes())) - workloads[name]["false"])
        both = "".join(f"{t.seconds:8.3f} s{t.mebibytes:4.0f} MiB" for t in (ours, theirs))
        print(f"{name:8}{both}{theirs.seconds / ours.seconds:12.2f}{wrong:6}")


def against(baseline, label, commands, folder, rounds):
    """Print each command's time as a multiple of the baseline's, and return the timings."""
    base, *timings = race([baseline, *commands.values()], folder, rounds)
    for name, timing in zip(commands, timings, strict=True):
        print(f"{name:28}{timing.seconds / base.seconds:6.2f} times {label} ({timing.mebibytes:.0f} MiB)")
    return timings


def main(seed, folder):
    workloads = json.loads(subprocess.check_output([sys.executable, GENERATOR, folder, str(seed)]))
    command = {name: workload["reason"] for name, workload in workloads.items()}
    print(f"seed {seed}")
    beside_opa(workloads, folder)
    against(BARE_IMPORT, "the bare import", {"small": command["small"], "--help": "reason --help"}, folder, 30)

    case = json.loads((folder / "cases.jsonl").read_text().partition("\n")[0])
    data, checks = case["input"]["data"], case["candidate"]
    seconds = per_call(lambda: reason.check(evidence=reason.load(data=data), candidate=checks).verdict, 2_000)
    print(f"{'small, through Python':28}{seconds * 1e6:6.0f} µs")
    for name in ("table", "large"):
        saving = f"{command[name]} -o {name}.artifact.json"
        against(saving, "run", {f"verify {name}": f"reason verify {name}.artifact.json --format json"}, folder, 5)

    others = shapes.other_shapes(folder, random.Random(seed))
    for name, timing in zip(others, against(command["table"], "table", others, folder, 3), strict=True):
        expect(name, false_claims(timing.output), 0)
    totals, sentences = shapes.per_customer(folder, random.Random(seed))
    against(command["table"], "table", {"5,000 totals": totals}, folder, 3)
    [timing] = against(totals, "their checks", {"5,000 sentences": sentences}, folder, 5)
    expect("sentences", false_claims(timing.output), 0)
    for name, larger in shapes.ten_times(folder).items():
        against(command[name], name, {f"ten times {name}": larger}, folder, 2)


if __name__ == "__main__":
    if not GENERATOR.exists():
        sys.exit(f"the workload generator is not at {GENERATOR}")
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(1_000, 100_000), Path(scratch))

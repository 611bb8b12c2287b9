"""Time the standard workloads, and check their answers. Usage: make bench [ARGS=SEED]"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import BARE_IMPORT, race

GENERATOR = Path(__file__).parents[3] / "shared" / "tools" / "workloads.py"


def false_claims(output):
    claims = json.loads(output.read_bytes())["result"]["outcome"]["artifact"]["claims"]
    if any(claim["state"] not in ("supported", "contradicted") for claim in claims):
        sys.exit("a claim was left undecided")
    return sum(claim["state"] == "contradicted" for claim in claims)


def main(seed):
    if not GENERATOR.exists():
        sys.exit(f"the workload generator is not at {GENERATOR}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        workloads = json.loads(subprocess.check_output([sys.executable, GENERATOR, folder, str(seed)]))
        print(f"seed {seed}")
        for name, rounds in {"small": 30, "large": 7, "table": 5}.items():
            ours, bare = race([workloads[name]["reason"], BARE_IMPORT], folder, rounds)
            if false_claims(ours.output) != workloads[name]["false"]:
                sys.exit(f"{name}: wrong answers")
            ratio = ours.seconds / bare.seconds
            print(f"{name:6} {ours.seconds:6.3f} s {ours.mebibytes:5.0f} MiB  {ratio:5.2f} times the bare import")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(1_000, 100_000))

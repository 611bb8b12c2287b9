"""Time long sessions, and many. Usage: python -m tests.benchmarks.sessions"""

import random
import shutil
import tempfile
import time
from pathlib import Path

import reason
from reason.evidence.case import prepare
from reason.turns import lifecycle
from reason.turns.turn import Turn
from reason_sessions.session import opened
from tests.benchmarks.timing import BARE_IMPORT, race


def build(path, events, *, growing):
    """Of 200 facts and checks, each turn corrects one; or, if `growing`, adds a new one of each."""
    chance, facts = random.Random(events), {f"part{n}.stock": n for n in range(200)}
    first = prepare([f"{key} >= 0" for key in facts], reason.load(facts=facts), (), ())
    with lifecycle.started(path, "long", "Is all in stock?", {}, lambda s: Turn(s, "start", first)) as (session, turn):
        turn.finish()
        # Building is not what is timed.
        session.store._db.execute("PRAGMA synchronous = OFF")
        while (number := session.store.head.number) < events:
            if growing:
                turn = Turn(
                    session,
                    "add",
                    prepare([f"new{number}.stock > 0"], reason.load(facts={f"new{number}.stock": 1}), (), ()),
                )
            else:
                turn = Turn(session, "correct", premises=[(chance.choice(list(facts)), str(chance.randrange(-9, 99)))])
            turn.save()
            turn.finish()


def main(folder):
    for name, growing in {"corrections": False, "additions": True}.items():
        build(path := folder / f"{name}.sqlite", 10_000, growing=growing)
        rates = []
        for _ in range(5):
            start = time.perf_counter()
            with opened(path, verifying=True) as session:
                rates.append(session.store.head.number / (time.perf_counter() - start))
        [adding] = race([f"reason session add --store {path} --fact extra=1"], folder, 5)
        print(
            f"10,000 events of {name}: {sorted(rates)[2]:,.0f} verified a second; a turn takes {adding.seconds:.2f} s"
        )
    (folder / "sessions").mkdir()
    build(folder / "short.sqlite", 30, growing=False)
    home = f"env REASON_HOME={folder} reason session list"
    empty, bare = race([home, BARE_IMPORT], folder, 15)
    for number in range(1_000):
        shutil.copy(folder / "short.sqlite", folder / "sessions" / f"s{number}.sqlite")
    [listing] = race([home], folder, 5)
    print(f"listing 1,000 sessions: {listing.seconds:.2f} s")
    print(f"listing none: {empty.seconds / bare.seconds:.2f} times the bare import")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

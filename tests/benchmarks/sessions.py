"""Time long sessions, and many. Usage: python -m tests.benchmarks.sessions"""

import random
import shutil
import tempfile
import time
from pathlib import Path

import reason
from reason.evidence.case import OwnersSide
from reason.turns.run import created, opened
from reason.turns.turn import Turn, TurnInput
from reason_sessions.events import Runtime, Started
from tests.benchmarks.timing import BARE_IMPORT, race


def build(path, events, *, growing):
    """Of 200 facts and checks, each turn corrects one; or, if `growing`, adds a new one of each."""
    chance, facts = random.Random(events), {f"part{n}.stock": n for n in range(200)}
    first = TurnInput(OwnersSide(reason.load(facts=facts), [f"{key} >= 0" for key in facts]).case())
    with created(path, Started("long", "long", "Is all in stock?", Runtime()), "start", first) as turn:
        turn.finish()
        # Building is not what is timed.
        turn.session.store._db.execute("PRAGMA synchronous = OFF")
        while (number := turn.session.store.head.number) < events:
            if growing:
                case = OwnersSide(reason.load(facts={f"new{number}.stock": 1}), [f"new{number}.stock > 0"]).case()
                turn = Turn(turn.deriver, "add", TurnInput(case))
            else:
                premise = chance.choice(list(facts)), str(chance.randrange(-9, 99))
                turn = Turn(turn.deriver, "correct", TurnInput(premises=[premise]))
            turn.save()
            turn.finish()


def main(folder):
    for name, growing in {"corrections": False, "additions": True}.items():
        build(path := folder / f"{name}.sqlite", 10_000, growing=growing)
        rates = []
        for _ in range(5):
            start = time.perf_counter()
            with opened(path, verifying=True) as deriver:
                rates.append(deriver.session.store.head.number / (time.perf_counter() - start))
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

"""The tools, and the one way in which a call reaches them."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar, get_type_hints

from reason.server.load import HeavyLane, abandoned, stop_if_abandoned
from reason.server.service import BusyError, Service
from reason.server.sessions import Sessions
from reason_contracts.codec import structure
from reason_contracts.errors import ReasonError, internal_error
from reason_contracts.results.server import refuse_excess

T = TypeVar("T")

MAX_WAITING = 200
GUIDE = (files("reason") / "guide.txt").read_text("utf-8")
_THREADS = 64


class StoppingError(ReasonError):
    failure_class = "cancelled"


class Tool(NamedTuple):
    """`method` is of Service or Sessions. Its annotations give the tool's request and result."""

    method: Callable[[Any, Any], Any]
    title: str
    description: str
    writes: bool = False
    calls_model: bool = False

    def types(self) -> tuple[type[Any], type[Any]]:
        request, result = get_type_hints(self.method).values()
        return request, result


TOOLS = {
    "facts": Tool(
        Service.facts,
        "See the evidence",
        "List what checks can read: each name, its fields with sample values, and an example check. With `expression`, "
        "compute one value. Call this before `check`.",
    ),
    "check": Tool(
        Service.check,
        "Check claims",
        "Have claims recomputed from the evidence, along with the owner's own checks. The verdict is accept only if "
        "all hold; unknown is no pass. A claim that fails comes back with the values found and what to fix. "
        f'Example: {{"claims": ["tests.failed == 0"]}}\n\n{GUIDE}',
    ),
    "audit": Tool(
        Service.audit,
        "Audit a report",
        "Learn which sentences of a report the evidence bears out, and the right values. Checks come from "
        "its <!-- check: ... --> comments, from `checks`, and for the rest from the server's model, if it has one.",
    ),
    "rows": Tool(
        Service.rows,
        "Page through rows",
        "See all the rows that a check selects, or the lines around its quote, a page at a time.",
    ),
    "gate": Tool(
        Service.gate,
        "Gate your change",
        "Run the owner's tests, lint and type checks on the working tree and on the base, and check your closing "
        "message against them. Call this before you say that you are done. Each finding says what to do.",
        writes=True,
    ),
    "verify": Tool(
        Service.verify,
        "Verify an artifact",
        "Say whether a saved artifact follows from this server's evidence (`valid`), and judge its claims again under "
        "the owner's checks (`verdict`).",
    ),
    "ask": Tool(
        Service.ask,
        "Ask a question",
        "Have the server's model write checks that answer a question, and get only what held. If you can write the "
        "expression yourself, `facts` is quicker.",
        calls_model=True,
    ),
    "think": Tool(
        Service.think,
        "Think in set steps",
        "Take the server's model through a protocol or a profile. Its text is opinion; only the checks are verified.",
        calls_model=True,
    ),
    "search_library": Tool(
        Service.search_library,
        "Search the library",
        "Find passages in the owner's documents. That a passage is found does not make it true.",
    ),
    "readiness": Tool(
        Service.readiness,
        "See what is set up",
        "Say what this server offers and takes, whether it has a model, and if not, what its owner must do.",
    ),
    "start": Tool(
        Sessions.start,
        "Start an inquiry or a session",
        "Begin work on the record, with the evidence frozen as it is now. An inquiry tests rival explanations in the "
        "background: poll `status`, then read `result`. A session keeps your claims from turn to turn, with no model.",
        writes=True,
        calls_model=True,
    ),
    "status": Tool(Sessions.status, "See progress", "Say whether a session is running. With no id, list the newest."),
    "result": Tool(
        Sessions.result,
        "Read a result",
        "Give a session's verdict and claims, as of its last turn. Of an inquiry, give the explanations that survived.",
    ),
    "findings": Tool(
        Sessions.findings,
        "Read all findings",
        "As `result`, with every rival explanation and the checks that refuted it or left it undecided.",
    ),
    "amend": Tool(
        Sessions.amend,
        "Amend a session",
        "Add a turn: take in the evidence as it is now, add or withdraw claims, or reword the question. A claim "
        "replaces yours with the same id. Nothing earlier is erased.",
        writes=True,
    ),
    "continue": Tool(
        Sessions.resume,
        "Continue an inquiry",
        "Run more cycles of a stopped inquiry, in the background, on a new budget.",
        writes=True,
        calls_model=True,
    ),
    "cancel": Tool(Sessions.cancel, "Cancel an inquiry", "Stop an inquiry before its next call.", writes=True),
    "search_notes": Tool(Sessions.search_notes, "Search notes", "Find notes on sessions. A note is never evidence."),
}


class Dispatcher:
    """Calls run on threads, so that a slow one holds up no other."""

    def __init__(self, service: Service) -> None:
        sessions = Sessions(service)
        self.service, self._waiting = service, 0
        self._lane, self._stopping = HeavyLane(), asyncio.Event()
        self._pool = ThreadPoolExecutor(_THREADS + service.options.max_runs)
        self._handlers = {
            name: (tool.method, service if tool.method in vars(Service).values() else sessions, tool.types()[0])
            for name, tool in TOOLS.items()
        }

    async def call(self, name: str, arguments: Callable[[], Any], finish: Callable[[Any], T]) -> T:
        """Reading the `arguments` and writing the result out, with `finish`, are done on the thread too."""
        if self._waiting >= MAX_WAITING:
            raise BusyError(f"{MAX_WAITING} calls are waiting; try again shortly")
        (method, owner, request_type), gone = self._handlers[name], abandoned.get() or threading.Event()
        # A turn of a session is finished, whether or not anyone waits for it.
        stops_on = None if TOOLS[name].writes else gone

        def work() -> T:
            abandoned.set(gone)
            try:
                stop_if_abandoned(stops_on)
                with self._lane.watching(stops_on):
                    refuse_excess(request := structure(arguments(), request_type, name))
                    return finish(method(owner, request))
            except ReasonError as error:
                # They hold an artifact, with all of the owner's side.
                error.rounds = ()
                raise
            except Exception as error:
                raise internal_error(error) from None

        self._waiting += 1
        done = asyncio.get_running_loop().run_in_executor(self._pool, work)
        stopping = asyncio.ensure_future(self._stopping.wait())
        try:
            either: list[asyncio.Future[Any]] = [done, stopping]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not done.done():
                raise StoppingError("the server is stopping")
            return done.result()
        finally:
            self._waiting -= 1
            gone.set()
            done.cancel()
            stopping.cancel()

    def stop(self) -> None:
        """Answer every call that is under way with a failure, so that the server can end at once."""
        self._stopping.set()

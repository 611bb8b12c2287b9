"""A failure as a person reads it: what failed, what had run, what the result is worth, and what to do next."""

from reason_contracts import activity
from reason_contracts.errors import BudgetError, ProviderError, ReasonError, ResolverError, SessionError

_WITH_VERDICT = ("check", "run", "verify", "ask", "think", "gate", "hook")
_WITH_TURNS = ("inquire", *(f"session {name}" for name in ("start", "add", "correct", "continue", "resume", "close")))

_MODEL_STEPS = {
    "rate_limit": "Wait a minute and run the command again, or choose another model with --model.",
    "quota": "Check your account with the provider, or choose another with --provider.",
    "timeout": "Run the command again with a larger --timeout-ms, or with a faster model.",
    "transport": "Check that the model's server is up. `reason config list` shows your saved provider and address.",
    "provider_unavailable": "Run the command again later, or choose another provider with --provider.",
    "invalid_request": "Correct what the error names. `reason models PROVIDER` lists a provider's models.",
}
_STEPS = {
    "input": "Correct what the error names, and run the command again.",
    "configuration": "Correct the setting, and run the command again. `reason doctor` checks your setup.",
    "project_trust": "`reason trust status` shows what the project wants to do. Trust it only if you agree.",
    "credentials": "Set or correct the key. `reason auth status` shows where each provider's key is read from.",
    "credential_store_unavailable": "Unlock the keyring, or set the variable that `reason auth list` names.",
    "usage_budget_exceeded": "Run the command again with a higher limit. `reason config list` shows the saved ones.",
    "database": "Check the database and the query, and run the command again.",
    "release": "Correct what the error names. `reason --version` shows which release is installed now.",
    "cancelled": "Run the command again when you are ready.",
    "session_invalid": "Check that you named the right session. If so, use an exported copy or start a new one.",
}


def failure_lines(error: ReasonError, command: str) -> list[str]:
    """`command` is the one that failed, such as "session add"."""
    return [
        f"error: {error}",
        f"  What ran: {_what_ran()}",
        f"  Result:   {_result(error, command)}",
        f"  Next:     {_next_step(error, command)}",
    ]


def _what_ran() -> str:
    if not (begun := activity.begun()):
        return "No model was called, and none of your commands or resolvers was run."
    counts = (f"{count:,} {_plural(work) if count > 1 else work}" for work, count in begun.items())
    billing = " A provider may charge for a call even if it fails." if "model call" in begun else ""
    return f"reason attempted {', '.join(counts)}.{billing}"


def _plural(work: activity.Work) -> str:
    return {"web search": "web searches", "database query": "database queries"}.get(work, f"{work}s")


def _result(error: ReasonError, command: str) -> str:
    if error.failure_class == "session_invalid":
        return "Do not rely on any verdict in that file."
    if command == "batch":
        return "The batch is incomplete. Any results that it did write are valid."
    if command in _WITH_TURNS:
        return "This command gave no verdict. Any turns that had already finished are still saved."
    if command in _WITH_VERDICT:
        return "This command gave no verdict, so nothing has been shown to be true or false."
    return "The command did not finish, so there is no result to rely on."


def _next_step(error: ReasonError, command: str) -> str:
    kind = error.failure_class
    # A resolver's classes share their names with a provider's.
    if isinstance(error, ResolverError):
        return "Check the resolver or server that the error names. `reason config list` shows the configured ones."
    if kind == "cancelled" and command in ("inquire", "session continue"):
        return "Find the inquiry with `reason session list`, and go on with `reason session continue ID`."
    if kind == "cancelled" and command == "batch":
        return "If the results went to a file with -o, run the command again with --resume."
    if isinstance(error, BudgetError) and error.code and error.code.startswith("max_") and command != "think":
        return f"Run the command again with a higher --{error.code.replace('_', '-')}."
    if kind in _STEPS:
        return _STEPS[kind]
    if isinstance(error, ProviderError):
        return _MODEL_STEPS.get(kind, "Run the command again, or try another model with --model.")
    if isinstance(error, SessionError):
        return "`reason session list` shows your sessions, and `reason session inspect ID` shows the state of one."
    if str(error).startswith("internal error"):
        return "This is a bug in reason. Please report it, with this message and the output of `reason --version`."
    return _STEPS["input"]

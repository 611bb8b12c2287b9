// Inquiries, which run on the server whether or not the page is open, and the list of past sessions.
import { call, view } from "./api.js";
import { aside, button, byId, element } from "./dom.js";
import { setProgress, setResult } from "./results.js";
import { evidenceNow, keep, state, supplied } from "./state.js";

const POLL_MS = 500;
const ENDINGS = {
  one_survivor: "settled at the time",
  underdetermined: "not settled",
  no_survivor: "every explanation refuted",
  accept: "accepted at the time",
  reject: "rejected",
  unknown: "undecided",
};
let listed = "";

export async function startInquiry(signal) {
  await watch((await call("start", { question: state.texts.inquire, ...supplied() })).progress.id, signal);
}

export async function continueInquiry(signal) {
  const id = state.inquiry;
  if (state.results.inquire.hasChanged) await call("amend", { id, ...supplied() });
  await call("continue", { id });
  await watch(id, signal);
}

export async function watch(id, signal) {
  state.inquiry = id;
  await keep("inquiry");
  for (let shown, isCancelled = false; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    if (signal.aborted && !isCancelled) isCancelled = Boolean(await call("cancel", { id }));
    const [now] = (await call("status", { id })).sessions;
    const isRunning = now.state === "running";
    setProgress(now.cancelling ? "Stopping, once the model has replied…" : `Inquiring. Replies so far: ${now.model_calls}`);
    if (shown !== now.turns || !isRunning) await showInquiry();
    shown = now.turns;
    if (!isRunning) break;
  }
  showSessions(await call("status"));
}

// The server compares the inquiry with the evidence as it is now.
export async function showInquiry() {
  const evidence = evidenceNow();
  const { result, html } = await view("findings", { id: state.inquiry, ...supplied() });
  const hasChanged = result.notes?.some((note) => note.includes("has changed"));
  const isRunning = result.progress.state === "running";
  await setResult("inquire", { html, evidence, hasChanged, isRunning, canContinue: result.resolution && !isRunning });
}

export function showSessions({ sessions, elsewhere }) {
  if (listed === (listed = JSON.stringify([sessions, elsewhere]))) return;
  const others = `Sessions from another folder, or on other evidence: ${elsewhere}. To see them, start the server with --all-sessions.`;
  byId("sessions").replaceChildren(
    ...(sessions.length ? sessions.map(entry) : [aside("None yet. What you ask under “Find out why” is kept here.")]),
    ...(elsewhere ? [aside(others)] : []),
  );
}

function entry(session) {
  const time = new Date(session.updated_unix_seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const ending = session.stop_reason === "cancelled" ? "cancelled" : ENDINGS[session.last_outcome] ?? "stopped";
  const open = () => dispatchEvent(new CustomEvent("opensession", { detail: session.id }));
  const outcome = element("span", { className: "aside" }, `${time}, ${session.state === "stopped" ? ending : session.state}`);
  return element("p", { className: "session" }, button(session.question || session.id, open, { className: "quiet" }), outcome);
}

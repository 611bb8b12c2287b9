// Running one piece of work at a time, and showing its result for as long as it is current.
import { byId, reporting } from "./dom.js";
import { evidenceNow, keep, state } from "./state.js";

let running = null;

export function showResult() {
  byId("result").innerHTML = state.results[state.mode]?.html ?? "";
  markOutdated();
}

export function whyOutdated() {
  const result = state.results[state.mode];
  if (!result) return "";
  if (result.evidence !== evidenceNow()) return "The evidence has changed since this result.";
  return state.mode !== "inquire" && result.text !== state.texts[state.mode] ? "The text has changed since this result." : "";
}

export function markOutdated() {
  const cause = whyOutdated();
  byId("outdated").hidden = !cause;
  byId("outdated").textContent = `Outdated. ${cause} Run it again.`;
  byId("result").classList.toggle("outdated", Boolean(cause));
  byId("saving").hidden = state.mode !== "audit" || !state.results.audit || Boolean(cause);
  byId("continue").hidden = state.mode !== "inquire" || !state.results.inquire?.canContinue || Boolean(running);
}

// `result` has the `html`, and the `evidence` and the `text` as they were when the work began.
export async function setResult(mode, result) {
  state.results[mode] = result;
  if (mode === state.mode) showResult();
  await keep("results");
}

export const setProgress = (text) => (byId("progress").textContent = text);

// `work` is given a signal that is aborted on Cancel.
export async function busy(label, work) {
  if (running) return;
  const { signal } = (running = new AbortController());
  const setBusy = (isBusy) => {
    byId("run").disabled = isBusy;
    byId("busy").hidden = byId("cancel").hidden = !isBusy;
    byId("cancel").disabled = false;
    markOutdated();
  };
  setBusy(true);
  setProgress(label);
  await reporting(() => work(signal).catch((error) => {
    if (error.name !== "AbortError") throw error;
  }));
  running = null;
  setBusy(false);
  setProgress(signal.aborted ? "Cancelled." : "");
}

export function cancel() {
  byId("cancel").disabled = true;
  running?.abort();
}

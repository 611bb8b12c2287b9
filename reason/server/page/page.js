// The page's start, and what each control does.
import { SignInError, call, redeemLink, view } from "./api.js";
import { audit, openReport, openSentence, save } from "./audit.js";
import { offerNames } from "./completion.js";
import { byId, reporting, tell } from "./dom.js";
import { addFiles, setWording, showEvidence } from "./evidence.js";
import { continueInquiry, showInquiry, showSessions, startInquiry, watch } from "./inquiries.js";
import { busy, cancel, markOutdated, setResult, showResult } from "./results.js";
import { evidenceNow, forget, keep, restore, server, state, supplied, takesFiles } from "./state.js";

const POLL_MS = 2000;
const REPORT = /\.(md|markdown|txt|docx|ipynb)$/i;
const NO_MODEL = "This needs a model. Run “reason setup”, and start the server again.";
const MODES = {
  audit: { action: "Audit", run: audit, hint: "Paste a report, or drop one here: Markdown, text, Word or a notebook." },
  check: { action: "Check", run: check, hint: "One check a line, such as len(orders) == 8. Ctrl+Enter runs them." },
  ask: { action: "Ask", run: ask, hint: "A question in plain words. Only what can be verified is answered.", needsModel: true },
  inquire: { action: "Find out", run: startInquiry, hint: "A question of why. Rival explanations are tested against the evidence.", needsModel: true },
};

function check(signal) {
  return runTool("check", { claims: state.texts.check.split("\n").filter((line) => line.trim()) }, signal);
}

function ask(signal) {
  return runTool("ask", { question: state.texts.ask }, signal);
}

async function runTool(tool, request, signal) {
  const from = { evidence: evidenceNow(), text: state.texts[tool] };
  await setResult(tool, { html: (await view(tool, { ...request, ...supplied() }, signal)).html, ...from });
}

async function run() {
  const mode = MODES[state.mode];
  if (mode.needsModel && !server.readiness.model_ready) return tell(NO_MODEL);
  if (!state.texts[state.mode].trim()) return tell(`There is nothing to run yet. ${mode.hint}`);
  await busy(state.mode === "audit" && server.readiness.model_ready ? "The model is writing checks…" : "Working…", mode.run);
  byId("result").focus({ preventScroll: true });
  byId("result").firstElementChild?.scrollIntoView({ block: "nearest" });
}

function setMode(name) {
  const [mode, { model, model_ready }] = [MODES[name], server.readiness];
  const writer = model_ready ? ` ${model} writes the checks that it lacks.` : " Then choose a sentence to give it a check.";
  state.mode = byId("work").elements.mode.value = byId("work").dataset.mode = name;
  keep("mode");
  byId("text").value = state.texts[name];
  byId("hint").textContent = mode.needsModel && !model_ready ? NO_MODEL : mode.hint + (name === "audit" ? writer : "");
  byId("run").textContent = mode.action;
  byId("report-label").hidden = name !== "audit";
  showResult();
}

// A text that is dropped on the report's side is the report. So is the first that is dropped anywhere but on the evidence.
async function takeDrop(files, target) {
  const isWanted = target.closest("#bench") || !(target.closest("#evidence") || state.texts.audit.trim());
  const report = state.mode === "audit" && isWanted && files.find((file) => REPORT.test(file.name));
  await addFiles(files.filter((file) => file !== report));
  if (report) await openReport(report);
}

function showWording() {
  for (const field of byId("wording").querySelector("form").elements) field.value = state.wording[field.name];
}

async function followServer() {
  const statuses = await call("status");
  showSessions(statuses);
  if (server.version === (server.version = statuses.evidence_version ?? "uploads")) return;
  dispatchEvent(new Event("evidencechange"));
  await showEvidence();
}

async function open() {
  server.readiness = await call("readiness");
  await restore();
  if (!takesFiles()) Object.assign(state, { uploads: {}, options: {} });
  byId("drop").hidden = byId("wording").hidden = !takesFiles();
  showWording();
  byId("guide").textContent = await (await fetch("guide.txt")).text();
  await followServer().finally(() => setMode(state.mode));
  if (state.results.inquire?.isRunning) busy("Opening…", (signal) => watch(state.inquiry, signal));
}

byId("wording").onchange = ({ target }) => setWording(target.form);
byId("modes").onchange = ({ target }) => setMode(target.value);
byId("work").onsubmit = (event) => (event.preventDefault(), reporting(run));
byId("text").oninput = ({ target }) => {
  state.texts[state.mode] = target.value;
  if (state.mode === "audit") state.drafts = {};
  keep("texts", "drafts");
  markOutdated();
};
offerNames(byId("text"), () => state.mode === "check");
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});
byId("cancel").onclick = cancel;
byId("continue").onclick = () => busy("Continuing…", continueInquiry);
byId("dismiss").onclick = () => (byId("notice").hidden = true);
byId("forget").onclick = () => confirm("Remove the files, texts and results from this browser?") && forget().then(() => location.reload());
byId("saving").onclick = ({ target }) => target.dataset.save && reporting(() => save(target.dataset.save));
byId("result").onchange = ({ target }) => target.dataset.sentence && openSentence(target);
for (const [id, take] of [["picker", addFiles], ["report-picker", ([file]) => openReport(file)]]) {
  byId(id).onchange = ({ target }) => reporting(() => take([...target.files]).finally(() => (target.value = "")));
}
byId("facts").onclick = ({ target }) => {
  const example = target.closest("[data-example]")?.querySelector("code").textContent;
  if (!example) return;
  state.texts.check = `${state.texts.check.trimEnd()}\n${example}`.trimStart();
  keep("texts");
  setMode("check");
  reporting(run);
};
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop" && server.readiness) reporting(() => takeDrop([...event.dataTransfer.files], event.target));
  });
}
addEventListener("evidencechange", () => {
  markOutdated();
  if (state.inquiry) showInquiry().catch(() => {});
});
addEventListener("statechange", ({ detail: names }) => {
  if (!server.readiness) return;
  setMode(state.mode);
  showWording();
  if (names.includes("uploads")) reporting(showEvidence);
});
addEventListener("opensession", ({ detail }) => {
  setMode("inquire");
  busy("Opening…", (signal) => watch(detail, signal));
});
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.token = byId("token").value.trim();
  reporting(open);
};
setInterval(() => server.readiness && !document.hidden && followServer().catch((error) => tell(error.message)), POLL_MS);

await redeemLink();
await open().catch((error) => error instanceof SignInError || tell(error.message));

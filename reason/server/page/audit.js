// Auditing a report: running it, editing a sentence's checks in place, and saving the result.
import { post, view } from "./api.js";
import { offerNames } from "./completion.js";
import { byId, element, reporting } from "./dom.js";
import { inBase64, offers } from "./evidence.js";
import { busy, setResult, whyOutdated } from "./results.js";
import { showRows } from "./rows.js";
import { evidenceNow, keep, state, supplied } from "./state.js";

export async function audit(signal, request = { report: state.texts.audit }) {
  const evidence = evidenceNow();
  // The text comes back with its checks, and would replace whatever was typed meanwhile.
  byId("text").readOnly = true;
  const { result, html } = await view("audit", { ...request, ...supplied() }, signal)
    .finally(() => (byId("text").readOnly = false));
  setReport(result.report);
  await setResult("audit", { html, evidence, text: result.report });
}

function setReport(text) {
  state.texts.audit = text;
  keep("texts");
  if (state.mode === "audit") byId("text").value = text;
}

export async function openReport(file) {
  if (state.texts.audit.trim() && !confirm(`Replace the report on the page with ${file.name}?`)) return;
  const request = { report_file: { [file.name]: await inBase64(file) }, use_model: false };
  state.drafts = {};
  await busy(`Reading ${file.name}…`, (signal) => audit(signal, request));
}

export async function openSentence(box) {
  const label = box.closest("label");
  const card = label.closest("tr")?.nextElementSibling.querySelector(".card") ?? label.nextElementSibling;
  if (!box.checked || card.querySelector("form") || whyOutdated()) return;
  card.append(editor(box.dataset.sentence, card));
  for (const list of card.querySelectorAll("[data-behind]")) await showRows(list).catch(() => {});
}

function editor(number, card) {
  const area = element("textarea", { rows: 2, spellcheck: false, value: state.drafts[number] ?? card.dataset.checks });
  const label = card.dataset.checks ? "Its checks, one a line" : `Add a check, such as ${offers[0]?.example ?? "len(orders) == 8"}`;
  const form = element("form", {}, element("label", { className: "aside" }, label, area), element("button", {}, "Check it"));
  offerNames(area);
  area.addEventListener("input", () => {
    state.drafts[number] = area.value;
    keep("drafts");
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    reporting(() => setChecks(number, area.value.split("\n").filter((line) => line.trim())));
  };
  return form;
}

async function setChecks(number, checks) {
  if (state.results.audit.text !== state.texts.audit) throw new Error("The text has changed. Run it again first.");
  const request = { report: state.texts.audit, checks: { [number]: checks }, use_model: false };
  await busy("Checking…", async (signal) => {
    await audit(signal, request);
    delete state.drafts[number];
    keep("drafts");
    const box = byId("result").querySelector(`[data-sentence="${number}"]`);
    box?.closest("details")?.toggleAttribute("open", true);
    box?.click();
    box?.focus();
  });
}

export async function save(kind) {
  const request = { report: state.results.audit.text, use_model: false, ...supplied() };
  const [name, content] = {
    page: ["audit.html", async () => (await post("view/saved", request)).text()],
    report: ["report.md", async () => request.report],
    artifact: ["audit.json", async () => (await post("view/artifact", { ...request, artifact: true })).text()],
  }[kind];
  const href = URL.createObjectURL(new Blob([await content()]));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

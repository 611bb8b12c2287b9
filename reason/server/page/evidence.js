// The evidence panel: the files, what each offers, and how it is read.
import { view } from "./api.js";
import { aside, button, byId, element, reporting, tell } from "./dom.js";
import { keep, server, state, supplied, takesFiles } from "./state.js";

// A request may have 32 MiB, and base64 makes four bytes of three.
const MOST_BYTES = 23 * 2 ** 20;

export let offers = [];
let namesOfFiles = {};

export const inBase64 = (file) => new Promise((resolve, reject) => {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over 23 MiB. Give it to “reason serve” with -e.`);
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
  reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
  reader.readAsDataURL(file);
});

export async function showEvidence(given = takesFiles() ? supplied() : {}) {
  const { result, html } = await view("facts", given);
  namesOfFiles = result.upload_names ?? {};
  const files = new Map(Object.entries(namesOfFiles).map(([file, name]) => [name, file]));
  offers = result.offers ?? [];
  byId("facts").replaceChildren(...offers.map((offer) => card(offer, html[offer.name], files.get(offer.name), given)));
  if (server.readiness.required_checks) {
    const required = await view("check", { claims: [] });
    byId("required").replaceChildren(aside("Required by whoever started the server"), element("div", { innerHTML: required.html }));
  }
}

function card(offer, html, file, given) {
  const title = element("summary", {}, element("code", {}, offer.name), " ", element("span", { className: "aside" }, offer.kind));
  const made = element("details", { open: true, className: "file" }, title, element("div", { innerHTML: html }));
  if (file) {
    const remove = button(`Remove ${file}`, () => change(file, undefined, undefined), { className: "quiet" });
    made.append(optionsForm(file, offer, given.options[file] ?? {}), remove);
  }
  return made;
}

function optionsForm(file, offer, options) {
  const made = byId("options-form").content.firstElementChild.cloneNode(true);
  const form = made.querySelector("form");
  made.open = Object.keys(options).length > 0 || (offer.notes ?? []).some((note) => note.includes("reader option"));
  for (const field of form.elements) field.value = options[field.name] ?? "";
  form.elements.name.placeholder = offer.name;
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => reporting(() => change(file, state.uploads[file], optionsIn(form)));
  return made;
}

const optionsIn = (form) => Object.fromEntries([...form.elements].filter((field) => field.value)
  .map((field) => [field.name, field.type === "number" ? field.valueAsNumber : field.value]));

const stemOf = (file) => file.replace(/\.[^.]*$/, "").replace(/[\s_-]/g, "").toLowerCase();

// Checks already use the names of the files that came first.
const withNamesKept = (file) => Object.fromEntries(Object.entries(namesOfFiles)
  .filter(([other]) => !(file in state.uploads) && stemOf(other) === stemOf(file))
  .map(([other, name]) => [other, { ...state.options[other], name }]));

export async function setWording(form) {
  Object.assign(state, { wording: Object.fromEntries(new FormData(form)), revision: Date.now() });
  await keep("wording", "revision");
  dispatchEvent(new Event("evidencechange"));
}

// Nothing changes unless the server can read the files as they would then be.
async function change(file, content, options) {
  const next = {
    uploads: { ...state.uploads, [file]: content },
    options: { ...state.options, ...withNamesKept(file), [file]: options },
  };
  if (content === undefined) delete next.uploads[file];
  if (options === undefined) delete next.options[file];
  if (Object.values(next.uploads).reduce((sum, each) => sum + each.length * 0.75, 0) > MOST_BYTES) {
    throw new Error(`With ${file}, the files would be over 23 MiB. Give them to “reason serve” with -e.`);
  }
  await showEvidence(next);
  Object.assign(state, next, { revision: Date.now() });
  await keep("uploads", "options", "revision");
  dispatchEvent(new Event("evidencechange"));
}

export async function addFiles(files) {
  for (const file of files) {
    if (!takesFiles()) {
      tell(`${file.name} was not added. This server checks only against the evidence that it was started with.`);
      continue;
    }
    const content = await inBase64(file).catch((error) => tell(error.message));
    if (content === undefined) continue;
    await change(file.name, content, state.options[file.name]).catch((error) => refused(file.name, content, error));
  }
}

// A file that cannot be read may only lack an option, so it waits here for one.
function refused(file, content, error) {
  tell(error.message.includes(file) ? error.message : `${file}: ${error.message}`);
  if (!error.message.includes("reader option")) return;
  const options = optionsForm(file, { name: "", notes: [error.message] }, {});
  const form = options.querySelector("form");
  form.onchange = () => reporting(() => change(file, content, optionsIn(form)));
  byId("facts").append(element("div", { className: "file" }, aside(`${file} is not read yet.`), options));
}

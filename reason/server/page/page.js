// All markup comes from the server, which escapes it. What the user types or uploads is only ever set as text.
const byId = (id) => document.getElementById(id);
const HINTS = {
  check: "One check a line, such as len(orders) == 8. Ctrl+Enter runs them.",
  ask: "A question in plain words. Only what can be verified is answered.",
  inquire: "A question of why. Rival explanations are tested against the evidence.",
};
const POLL_MS = 500;
const uploads = new Map();
let readiness, watched;

async function post(path, body = {}) {
  const headers = { authorization: `Bearer ${sessionStorage.token}`, "content-type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer. Is `reason serve` still running?");
  });
  byId("sign-in").hidden = response.status !== 401;
  byId("desk").hidden = response.status === 401;
  if (!response.ok) throw new Error((await response.json()).result.failure.message);
  return response;
}

const call = async (tool, body) => (await (await post(`v1/${tool}`, body)).json()).result;
const view = async (tool, body) => (await post(`view/${tool}`, body)).text();
const supplied = () => ({ uploads: Object.fromEntries(uploads) });
const mode = () => byId("work").elements.mode.value;

async function reporting(work) {
  byId("failure").textContent = "";
  try {
    await work();
  } catch (error) {
    byId("failure").textContent = error.message;
  }
}

async function busy(label, work) {
  if (byId("run").disabled) return;
  byId("result").replaceChildren();
  byId("run").disabled = true;
  byId("busy").hidden = false;
  byId("progress").textContent = label;
  await reporting(work);
  byId("run").disabled = false;
  byId("busy").hidden = byId("cancel").hidden = true;
  byId("progress").textContent = "";
  byId("result").focus({ preventScroll: true });
  byId("result").scrollIntoView({ block: "nearest" });
}

async function showEvidence() {
  // A verdict on other files must not stand beside these.
  byId("result").replaceChildren();
  byId("facts").innerHTML = await view("facts", supplied());
  byId("uploads").replaceChildren(...[...uploads.keys()].map((name) => {
    const button = Object.assign(document.createElement("button"), { textContent: `${name} ✕` });
    button.ariaLabel = `Remove ${name}`;
    button.onclick = () => reporting(() => (uploads.delete(name), byId("picker").focus(), showEvidence()));
    return button;
  }));
}

const inBase64 = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
  reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
  reader.readAsDataURL(file);
});

async function add(files) {
  for (const file of files) {
    const before = uploads.get(file.name);
    uploads.set(file.name, await inBase64(file));
    await showEvidence().catch((error) => {
      before === undefined ? uploads.delete(file.name) : uploads.set(file.name, before);
      byId("failure").textContent += `${error.message} `;
    });
  }
}

async function watch(id) {
  watched = id;
  for (let turns; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    const [now] = (await call("status", { id })).sessions;
    const running = now.state === "running";
    byId("cancel").hidden = !running;
    byId("progress").textContent = `Inquiring: ${now.model_calls} replies from the model`;
    if (now.turns !== turns || !running) byId("result").innerHTML = await view("findings", { id });
    turns = now.turns;
    if (!running) break;
  }
  byId("sessions").innerHTML = await view("status");
}

async function run() {
  const text = byId("text").value;
  if (mode() === "inquire") return watch((await call("start", { question: text, ...supplied() })).progress.id);
  const request = mode() === "ask" ? { question: text } : { claims: text.split("\n").filter((line) => line.trim()) };
  byId("result").innerHTML = await view(mode(), { ...request, ...supplied() });
}

function showHint() {
  const lacksModel = mode() !== "check" && !readiness.model_ready;
  byId("hint").textContent = lacksModel ? readiness.next_step : HINTS[mode()];
}

async function open() {
  readiness = await call("readiness");
  byId("drop").hidden = !readiness.takes.includes("uploads");
  showHint();
  byId("sessions").innerHTML = await view("status");
  await showEvidence();
}

byId("work").onchange = showHint;
byId("work").onsubmit = (event) => (event.preventDefault(), busy("Working", run));
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("work").requestSubmit();
};
byId("cancel").onclick = () => reporting(() => call("cancel", { id: watched }));
byId("picker").onchange = ({ target }) => reporting(() => add([...target.files]).finally(() => (target.value = "")));
byId("facts").onclick = ({ target }) => {
  const example = target.closest("[data-example]");
  if (!example) return;
  byId("text").value = example.querySelector("code").textContent;
  byId("work").elements.mode.value = "check";
  showHint();
  byId("work").requestSubmit();
};
byId("sessions").onclick = ({ target }) => target.dataset.session && busy("Opening", () => watch(target.dataset.session));
byId("sign-in").onsubmit = async (event) => {
  event.preventDefault();
  sessionStorage.token = byId("token").value.trim();
  await reporting(open);
  byId("token").setCustomValidity(byId("desk").hidden ? "This is not the server's token." : "");
  byId("token").reportValidity();
};
byId("token").oninput = () => byId("token").setCustomValidity("");
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("over", name === "dragover");
    if (name === "drop" && !byId("drop").hidden) reporting(() => add([...event.dataTransfer.files]));
  });
}

if (location.hash) {
  const response = await fetch("ticket", { method: "POST", body: location.hash.slice(1) });
  if (response.ok) sessionStorage.token = await response.text();
  history.replaceState(null, "", location.pathname);
}
await reporting(open);

// What the user has given and got. It is kept in this browser, so that a reload loses nothing.
import { tell } from "./dom.js";

const fresh = () => ({
  mode: "audit",
  texts: { audit: "", check: "", ask: "", inquire: "" },
  // By mode: the `html`, and the `evidence` and the `text` that it was made from.
  results: {},
  uploads: {},
  options: {},
  wording: { aliases: "", task: "" },
  // Checks that were typed and not yet run, by the number of their sentence.
  drafts: {},
  // Changes with the uploads, their options or the wording.
  revision: 0,
  inquiry: null,
});

export const state = fresh();
// Of the server, and never kept.
export const server = { readiness: null, version: "" };

const pairsIn = (text) => [...text.matchAll(/^ *(\S.*?) *[=:] *(\S.*?) *$/gm)].map((found) => found.slice(1));
export const supplied = () => ({
  uploads: state.uploads,
  options: state.options,
  aliases: Object.fromEntries(pairsIn(state.wording.aliases)),
  task: state.wording.task,
});
export const takesFiles = () => server.readiness.takes.includes("uploads");
export const evidenceNow = () => (takesFiles() ? `uploads ${state.revision}` : server.version);

const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
const opening = indexedDB.open("reason");
opening.onupgradeneeded = () => opening.result.createObjectStore("state");
const database = done(opening);
const store = async () => (await database).transaction("state", "readwrite").objectStore("state");

// Tabs share one store, so each takes in what another has kept, and never writes over it with something older.
const tabs = new BroadcastChannel("reason");
tabs.onmessage = async ({ data: names }) => {
  await restore(names);
  dispatchEvent(new CustomEvent("statechange", { detail: names }));
};

export async function keep(...names) {
  try {
    const kept = await store();
    await Promise.all(names.map((name) => done(kept.put(state[name], name))));
    if (!names.includes("mode")) tabs.postMessage(names);
  } catch {
    tell("This browser cannot keep your work, so a reload would lose it.");
  }
}

export async function restore(names = Object.keys(state)) {
  const read = async (name) => (state[name] = (await done((await store()).get(name))) ?? state[name]);
  await Promise.allSettled(names.map(read));
}

export const forget = async () => done((await store()).clear());

// What the user has given and got. It is kept in this browser, so that a reload loses nothing.
import { tell } from "./dom.js";

const fresh = () => ({
  mode: "audit",
  texts: { audit: "", check: "", ask: "", inquire: "" },
  // By mode: the `html`, and the `evidence` and the `text` that it was made from.
  results: {},
  uploads: {},
  options: {},
  // Changes with the uploads or their options.
  revision: 0,
  inquiry: null,
});

export const state = fresh();
// Of the server, and never kept.
export const server = { readiness: null, version: "" };

export const supplied = () => ({ uploads: state.uploads, options: state.options });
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

export async function keep(...names) {
  try {
    const kept = await store();
    await Promise.all(names.map((name) => done(kept.put(state[name], name))));
  } catch {
    tell("This browser cannot keep your work, so a reload would lose it.");
  }
}

export async function restore() {
  const read = async (name) => (state[name] = (await done((await store()).get(name))) ?? state[name]);
  await Promise.allSettled(Object.keys(state).map(read));
}

export const forget = async () => done((await store()).clear());

import { byId } from "./dom.js";

const DOWN = "The server does not answer. Is “reason serve” still running?";

export class SignInError extends Error {}

export async function post(path, body = {}, signal = undefined) {
  const headers = { authorization: `Bearer ${sessionStorage.token}`, "content-type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(DOWN);
  });
  byId("sign-in").hidden = response.status !== 401;
  byId("desk").hidden = byId("forget").hidden = response.status === 401;
  if (response.status === 401) throw new SignInError("This is not the server's token. It has a new one each time it starts.");
  if (!response.ok) throw new Error((await response.json()).result.failure.message);
  return response;
}

export const call = async (tool, body, signal) => (await (await post(`v1/${tool}`, body, signal)).json()).result;

// The result, and its markup as `html`.
export const view = async (tool, body, signal) => (await post(`view/${tool}`, body, signal)).json();

export async function redeemLink() {
  if (!location.hash) return;
  const response = await fetch("ticket", { method: "POST", body: location.hash.slice(1) });
  if (response.ok) sessionStorage.token = await response.text();
  history.replaceState(null, "", location.pathname);
}

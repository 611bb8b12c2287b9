// Markup comes only from the server, which escapes it. What the user types or uploads is only ever set as text.
export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label, work, properties = {}) =>
  element("button", { type: "button", onclick: () => reporting(work), ...properties }, label);

export const aside = (text) => element("p", { className: "aside" }, text);

export function tell(message) {
  const said = byId("notice").hidden ? "" : byId("failure").textContent;
  byId("failure").textContent = said.includes(message) ? said : `${said}\n${message}`.trim();
  byId("notice").hidden = false;
}

export async function reporting(work) {
  byId("notice").hidden = true;
  try {
    await work();
  } catch (error) {
    tell(error.message);
  }
}

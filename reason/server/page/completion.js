// Offering the evidence's names while a check is typed. Tab takes the first.
import { element } from "./dom.js";
import { offers } from "./evidence.js";

const MOST_OFFERED = 8;

// Each is the text to put in place of what was `typed`.
function completions(typed) {
  const fields = offers.flatMap((offer) => (offer.fields ?? []).map((field) => [offer.name, field.name]));
  const owner = typed.match(/^(\w+)\./)?.[1];
  const isFile = offers.some((offer) => offer.name === owner);
  // A column is listed as r.amount, but a loop may call its row anything.
  const names = fields.filter(([file]) => !isFile || file === owner)
    .map(([, field]) => (owner && /^r[.[]/.test(field) ? owner + field.slice(1) : field));
  const fits = (name) => name !== typed && name.toLowerCase().replace(/\["/, ".").startsWith(typed.toLowerCase());
  return [...new Set([...offers.map((offer) => offer.name), ...names])].filter(fits).slice(0, MOST_OFFERED);
}

export function offerNames(area, isWanted = () => true) {
  const list = element("div", { className: "offered", ariaLive: "polite" });
  const typed = () => area.value.slice(0, area.selectionStart).match(/[A-Za-z_][\w.]*$/)?.[0] ?? "";
  const take = (name) => {
    area.setRangeText(name, area.selectionStart - typed().length, area.selectionStart, "end");
    area.focus();
    area.dispatchEvent(new Event("input"));
  };
  area.after(list);
  area.addEventListener("input", () => {
    const names = isWanted() && typed().length > 1 ? completions(typed()) : [];
    list.replaceChildren(...names.map((name) => element("button", { type: "button", onclick: () => take(name) }, name)));
  });
  area.addEventListener("keydown", (event) => {
    if (event.key === "Escape" || (event.key === "Enter" && event.ctrlKey)) list.replaceChildren();
    if (event.key === "Tab" && !event.shiftKey && list.firstChild) {
      event.preventDefault();
      take(list.firstChild.textContent);
    }
  });
}

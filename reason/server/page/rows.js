// Paging through the rows or the passage behind a check.
import { call } from "./api.js";
import { button, element } from "./dom.js";
import { supplied } from "./state.js";

const ROWS_A_PAGE = 10;

// `list` has the first few, and stays if there is no more to show.
export async function showRows(list) {
  const check = list.dataset.behind;
  const { pages } = await call("rows", { check, ...supplied() });
  const kept = "telling" in list.dataset ? [list] : [];
  if (pages.length) list.replaceWith(...kept, ...pages.map((page) => pager(check, page)));
}

function pager(check, page) {
  const made = element("div", { className: "pager" });
  const turnTo = (start) => async () => {
    const { pages } = await call("rows", { check, part: page.part, start: Math.max(start, 0), ...supplied() });
    if (pages.length) made.replaceWith(pager(check, pages[0]));
  };
  const row = (tag, cells) => element("tr", { className: cells[0] === `${page.marked}` ? "marked" : "" },
    ...cells.map((cell) => element(tag, {}, cell)));
  const isTable = page.header.length > 0;
  const table = element("table", { className: isTable ? "rows" : "lines" },
    ...(isTable ? [row("th", page.header)] : []), ...page.rows.map((cells) => row("td", cells)));
  const end = page.start + page.rows.length;
  const place = `${page.file}: ${isTable ? "rows" : "lines"} ${page.start + 1}–${end} of ${page.total.toLocaleString()}`;
  const turning = page.total > page.rows.length ? [
    button("Previous", turnTo(page.start - ROWS_A_PAGE), { disabled: page.start === 0 }),
    button("Next", turnTo(end), { disabled: end >= page.total }),
  ] : [];
  made.append(
    element("div", { className: "actions" }, element("span", { className: "aside" }, place), element("span", {}, ...turning)),
    element("div", { className: "wide", tabIndex: 0 }, table),
  );
  return made;
}

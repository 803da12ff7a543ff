// The list of sentences, a page at a time. It keeps its order while a person works through it.

import { $, count, make } from "./dom.js";
import { get } from "./server.js";
import { state } from "./state.js";

const SIZE = 50;
export const page = { rows: [], start: 0, next: null, total: 0, earlier: [] };
let loads = 0; // A load stops when a later one starts.

/** Show the page from a place. A search asks again and again, until the page is full. */
export async function loadPage(start = 0, earlier = []) {
  const own = ++loads;
  const query = { order: $("order").value, show: $("show").value, pattern: state.pattern };
  let rows = [];
  let next = start;
  $("order").disabled = Boolean(state.pattern);
  $("rows").ariaBusy = "true";
  try {
    do {
      const found = await get("sentences", { ...query, start: next, size: SIZE - rows.length });
      if (own !== loads) return;
      [rows, next] = [[...rows, ...found.rows], found.next];
      Object.assign(page, { rows, start, next, earlier, total: found.total });
      draw(next !== null && rows.length < SIZE);
    } while (state.pattern && next !== null && rows.length < SIZE);
  } catch (error) {
    if (own !== loads) return;
    Object.assign(page, { rows: [], next: null, earlier: [] });
    draw();
    Object.assign($("list-note"), { textContent: error.message, className: "error" });
  }
  $("rows").ariaBusy = "false";
}

export const reloadPage = () => loadPage(page.start, page.earlier);

/** Go to the next or the previous page, and say whether there was one. */
export async function turnPage(way) {
  if (way > 0 ? page.next === null : page.start === 0) return false;
  if (way > 0) await loadPage(page.next, [...page.earlier, page.start]);
  else await loadPage(page.earlier.at(-1) ?? Math.max(page.start - SIZE, 0), page.earlier.slice(0, -1));
  $("rows").scrollTop = 0;
  return true;
}

/** Show the open sentence as it is now, where it stands. */
export function updateRow() {
  const { id, row, is_gone } = state.sentence;
  const at = page.rows.findIndex((each) => each.id === id);
  if (at >= 0) {
    page.rows[at] = row;
    $("rows").children[at].replaceWith(makeRow(row, is_gone));
  }
  markCurrent();
  $("rows").children[at]?.scrollIntoView({ block: "nearest" });
}

function draw(isSearching = false) {
  const { rows, start, next, total } = page;
  $("rows").replaceChildren(...rows.map((row) => makeRow(row)));
  markCurrent();
  const matches = `${rows.length} found in ${count(start + 1)}–${count(next ?? total)}`;
  const places = rows.length ? `${count(start + 1)}–${count(start + rows.length)}` : "0";
  $("range").textContent = `${state.pattern ? matches : places} of ${count(total)}`;
  const none = state.pattern ? "No sentence matches." : "There are no sentences here yet.";
  const note = state.pattern && isSearching ? "Searching…" : rows.length ? "" : none;
  Object.assign($("list-note"), { textContent: note, className: "" });
  document.querySelector("[data-command=earlier]").disabled = start === 0;
  document.querySelector("[data-command=later]").disabled = next === null;
}

function markCurrent() {
  for (const item of $("rows").children) item.ariaCurrent = String(Number(item.dataset.id) === state.sentence?.id);
}

function makeRow(row, isGone = false) {
  const text = row.parts.map(([part, isMatch]) => (isMatch ? make("mark", {}, part) : part));
  const marks = [
    row.is_checked ? make("span", { className: "checked", title: "Checked" }, "✓") : makeDoubt(row),
    row.is_corrected && make("span", { title: "You have corrected it" }, "✎"),
    row.is_orphan && make("span", { className: "orphan", title: "It is no longer in the input" }, "⚠"),
  ];
  const side = make("span", { className: "side" }, make("span", {}, row.name), make("span", {}, ...marks));
  const item = make("li", { className: isGone ? "gone" : "" }, side, make("p", { dir: "auto" }, ...text));
  item.dataset.id = row.id;
  return item;
}

function makeDoubt({ is_waiting, doubt }) {
  if (is_waiting) return make("span", { title: "The parser has yet to see it" }, "…");
  const title = `About ${doubt.toFixed(1)} of its phrases are likely to be wrong`;
  return make("span", { className: doubt >= 1 ? "doubt high" : "doubt", title }, doubt.toFixed(1));
}

// The commands on the whole collection: pasting, going through it, checking and downloading.

import { $, ask, count, tell } from "./dom.js";
import { loadPage, page, reloadPage, turnPage } from "./list.js";
import { edit, openSentence } from "./sentence.js";
import { download, enqueue, get, send } from "./server.js";
import { state } from "./state.js";

export async function paste(text) {
  const { ids, start, warning } = await send("POST", "sentences", { text, lang: $("lang").value });
  [state.pattern, $("pattern").value, $("order").value, $("show").value] = ["", "", "text", "all"];
  state.tab = "tree";
  await openSentence(ids[0]);
  $("canvas").focus();
  await loadPage(start + ids.length <= 50 ? 0 : start);
  $("rows").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  tell(warning, true);
}

/** List what the controls ask for. It is not queued, so a long search holds up nothing. */
export async function search() {
  state.pattern = $("pattern").value.trim();
  const open = state.sentence?.id;
  await loadPage();
  $("rows").scrollTop = 0;
  if (!page.rows.length || open !== state.sentence?.id) return;
  await enqueue(() => openSentence(page.rows[0].id));
  if (document.activeElement === $("pattern")) $("canvas").focus();
}

/** Open the next or the previous sentence of the list, and say whether there was one. */
export async function goOn(way) {
  const at = page.rows.findIndex((row) => row.id === state.sentence?.id);
  let row = at < 0 ? page.rows[0] : page.rows[at + way];
  if (!row) {
    const seen = new Set(page.rows.map(({ id }) => id));
    // Rows that were checked have left the page, or sunk to the end. Others now have their places.
    const hasShifted = way > 0 && !state.pattern && page.rows.some(({ is_checked }) => is_checked);
    if (hasShifted) await reloadPage();
    row = hasShifted && page.rows.find(({ id, is_checked }) => !seen.has(id) && !is_checked);
    if (!row && (await turnPage(way))) row = page.rows.at(way > 0 ? 0 : -1);
  }
  if (row) await openSentence(row.id);
  return Boolean(row);
}

/** Check the tree and go on, or uncheck it. */
export async function check() {
  const { is_checked, name } = state.sentence.row;
  await edit({ action: is_checked ? "uncheck" : "check" });
  if (!is_checked && (await goOn(1))) tell(`Sentence ${name} is checked. Press B to go back to it.`);
}

export function downloadTree() {
  const { id, row, brackets } = state.sentence;
  $("brackets").value = brackets;
  ask($("download-dialog")).then((kind) => {
    const query = { functions: $("with-functions").checked, heads: $("with-heads").checked };
    if (kind) enqueue(() => download(`sentences/${id}/tree.${kind}`, query, `tree-${row.name}.${kind}`));
  });
}

export async function exportChecked() {
  const { checked, name } = await get("status");
  if (!checked) throw new Error("No tree is checked yet. Press C on each tree that is right.");
  await download("export", {}, `${name.replace(/\.\w+$/, "") || "trees"}-checked.mrg`);
  tell(`Exported ${count(checked)} checked ${checked === 1 ? "tree" : "trees"}.`);
}

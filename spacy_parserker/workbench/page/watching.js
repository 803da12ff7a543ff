// Following the server: its progress, its model, and changes that were made elsewhere.

import { showAdaptation } from "./adapting.js";
import { showNote } from "./canvas.js";
import { $, count, make, tell } from "./dom.js";
import { page, reloadPage } from "./list.js";
import { openSentence } from "./sentence.js";
import { enqueue, get } from "./server.js";
import { state } from "./state.js";

const [BUSY_PAUSE, IDLE_PAUSE] = [700, 1500]; // In milliseconds.
let isAtWork = false; // Once a person has begun, the list no longer sorts itself.

export const beginWork = () => (isAtWork = true);

/** Ask how things stand, now and for as long as the page is open. */
export async function watch() {
  let isBusy = false;
  try {
    const [old, id] = [state.status, state.sentence?.id];
    const status = (state.status = await get("status", { sentence: id ?? 0 }));
    // The server was started again on another input, whose sentences have the same numbers.
    if (old && old.saved_in !== status.saved_in) return location.replace(location.pathname);
    isBusy = status.is_reading || status.waiting > 0 || status.adaptation.is_running;
    showStatus(status);
    await refreshList(old, status);
    refreshSentence(id, status);
  } catch (error) {
    Object.assign($("saved"), { textContent: error.message, className: "error" });
  }
  setTimeout(watch, isBusy ? BUSY_PAUSE : IDLE_PAUSE);
}

async function refreshList(old, status) {
  const hasChanged = ["sentences", "waiting", "checked"].some((name) => status[name] !== old?.[name]);
  if (!hasChanged || state.pattern || $("rows").ariaBusy === "true") return;
  const isSteady = $("order").value === "text" && $("show").value === "all";
  const isFree = !isAtWork && !$("rows").matches(":hover");
  if (isSteady || isFree || !page.rows.length || page.rows.some((row) => row.is_waiting)) await reloadPage();
}

function refreshSentence(id, { revision, model, sentences, is_reading }) {
  const { sentence } = state;
  $("welcome").hidden = Boolean(sentence) || sentences > 0 || is_reading;
  if (!sentence && page.rows.length) return enqueue(() => state.sentence || openSentence(page.rows[0].id));
  if (!sentence || sentence.id !== id) return;
  if (!sentence.svg && model.message && state.tab === "tree") showNote(model.message);
  const isStale = () => state.sentence.id === id && state.sentence.revision < revision;
  const isTyping = document.activeElement.matches("#inspector input, dialog *") || state.moving;
  if (isTyping || !(isStale() || (sentence.row.is_waiting && model.state === "ready"))) return;
  enqueue(async () => {
    if (isStale() && sentence.svg) tell("This sentence has changed, in another tab or by the parser.");
    if (state.sentence.id === id) await openSentence(id);
  });
}

function showStatus(status) {
  const { name, model, sentences, checked, waiting, is_reading, problems, adaptation } = status;
  document.title = name ? `${name} · Parserker` : "Parserker";
  $("input-name").textContent = name;
  $("counts").textContent = `${count(checked)} of ${count(sentences)} checked`;
  const { is_running, step, steps } = adaptation;
  const jobs = [
    is_reading && "Reading the input",
    waiting > 0 && `${count(waiting)} to parse`,
    is_running && `Adapting${steps ? `: ${Math.round((100 * step) / steps)}%` : ""}`,
  ];
  $("progress").textContent = jobs.filter(Boolean).join(" · ");
  Object.assign($("saved"), { textContent: "Every change is saved", title: status.saved_in, className: "" });
  const text = model.state === "ready" ? model.name : `${model.name}: ${model.state}`;
  Object.assign($("model"), { textContent: text, title: model.message, className: model.state });
  const warnings = model.state === "failed" ? [model.message, ...problems] : problems;
  if (warnings.length > $("problem-list").children.length) tell(warnings.at(-1), true);
  $("problem-list").replaceChildren(...warnings.map((warning) => make("li", {}, warning)));
  Object.assign($("problems"), { textContent: `Warnings: ${warnings.length}`, hidden: !warnings.length });
  showAdaptation(adaptation);
}

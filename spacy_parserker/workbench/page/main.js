// The page's start: it joins the controls to the commands.

import { listenToAdapting } from "./adapting.js";
import { resize } from "./canvas.js";
import { findCommand, run, showKeys } from "./commands.js";
import { adopt, submitFunctions, submitLabel } from "./correcting.js";
import { $, make, tell } from "./dom.js";
import { loadPage } from "./list.js";
import { listenToPointer } from "./pointing.js";
import { openSentence, select } from "./sentence.js";
import { enqueue, get } from "./server.js";
import { state } from "./state.js";
import { paste, search } from "./treebank.js";
import { beginWork, watch } from "./watching.js";

const FIELDS = "input, textarea, select";
const LABELS = { label: submitLabel, functions: submitFunctions };

function onKey(event) {
  const { target, key } = event;
  if (event.isComposing || target.closest("dialog")) return;
  if (target.matches(FIELDS)) return onKeyInField(event);
  if (target.matches("button") && (key === "Enter" || key === " ")) return;
  const command = findCommand(event);
  const isText = key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (!command && !isText) return;
  event.preventDefault();
  if (event.repeat && command === "check") return; // A key held down would check unseen trees.
  beginWork();
  // By the key's turn, an earlier one may have led to a label's box.
  enqueue(() => {
    const field = document.activeElement;
    if (!(field.id in LABELS)) return command && run(command);
    if (isText) field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
    else if (key === "Enter" || key === "Escape") return leave(field, key)();
  });
}

function onKeyInField(event) {
  const { target, key, shiftKey } = event;
  if (key !== "Escape" && (key !== "Enter" || shiftKey || target.matches("select"))) return;
  event.preventDefault();
  if (key === "Enter" && target.form) target.form.requestSubmit();
  else enqueue(leave(target, key));
}

/** Go from a field back to the tree, and give what remains to be done. */
function leave(field, key) {
  const { id, value } = field;
  field.blur();
  $("canvas").focus();
  return () => (key === "Enter" ? LABELS[id](value) : state.sentence && select(state.selection));
}

function onClick({ target, detail }) {
  const button = target.closest("[data-command], [data-reading], [data-example], #rows li");
  if (!button) return;
  const { command, reading, example, id } = button.dataset;
  beginWork();
  // After a click, the keys go on working on the tree.
  if (detail && !button.closest("dialog")) $("canvas").focus();
  if (command) enqueue(() => run(command));
  else if (reading) enqueue(() => adopt(Number(reading)));
  else if (example !== undefined) enqueue(() => paste(($("text").value = button.textContent)));
  else enqueue(() => openSentence(id).then(() => tell("")));
}

function onSubmit(id, task) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    task();
  });
}

async function start() {
  const [status, codes] = await Promise.all([get("status"), get("languages")]);
  const names = new Intl.DisplayNames("en", { type: "language" });
  const options = codes.map((value) => make("option", { value }, value === "xx" ? "Any other" : names.of(value)));
  $("lang").append(...options.sort((a, b) => a.text.localeCompare(b.text)));
  if (!codes.includes(status.lang)) $("lang").append(make("option", {}, status.lang));
  [$("lang").value, $("order").value] = [status.lang, status.name ? "doubt" : "text"];
  state.status = status;
  if (!status.sentences) $("text").focus();
  await loadPage();
  // The address may name a sentence of another input, which was served here before.
  if (/^#\d+$/.test(location.hash)) await openSentence(location.hash.slice(1)).catch(() => {});
}

showKeys();
listenToPointer();
listenToAdapting();
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
document.addEventListener("paste", ({ target }) => target.matches(FIELDS) || $("text").select());
onSubmit("paste", () => {
  const text = $("text").value;
  document.activeElement.blur(); // The next keys are for its tree.
  enqueue(() => paste(text));
});
onSubmit("search", search);
for (const id of ["order", "show"]) $(id).addEventListener("change", search);
$("pattern").addEventListener("input", () => state.pattern && !$("pattern").value && search());
$("more-dialog").addEventListener("close", () => $("canvas").focus());
new ResizeObserver(resize).observe($("canvas"), { box: "border-box" });
enqueue(start).then(watch);

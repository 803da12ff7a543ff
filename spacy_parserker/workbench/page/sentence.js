// Opening a sentence, showing it, and sending its edits.

import { markSelection, reveal, rewind, showWords } from "./canvas.js";
import { $ } from "./dom.js";
import { learnLabels, showInspector } from "./inspector.js";
import { reloadPage, updateRow } from "./list.js";
import { showTab } from "./panels.js";
import { carryOver } from "./selection.js";
import { get, send } from "./server.js";
import { selectedNode, state } from "./state.js";

const RESHAPING = ["split_sentence", "join_sentences"]; // These change which sentences there are.

export async function openSentence(id) {
  await showSentence(await get(`sentences/${id}`, { pattern: state.pattern }));
}

/** Make a change. If the sentence was changed elsewhere, it is shown as it is now. */
export async function edit(change) {
  const old = state.sentence;
  try {
    const body = { revision: old.revision, ...change };
    await showSentence(await send("POST", `sentences/${old.id}/edits`, body, { pattern: state.pattern }));
  } catch (error) {
    if (error.status === 409) await openSentence(old.id);
    throw error;
  }
  if (RESHAPING.includes(old[change.action] ?? change.action)) await reloadPage();
}

export function select(selection, isRevealed = true) {
  Object.assign(state, { selection, moving: null, isAdding: false });
  showSelection(isRevealed);
}

export function showSelection(isRevealed = true) {
  markSelection();
  showInspector();
  showTools();
  if (isRevealed) reveal();
}

export async function changeTab(tab) {
  Object.assign(state, { tab, moving: null });
  await showTab();
  rewind();
  showSelection();
}

async function showSentence(sentence) {
  const old = state.sentence;
  const isSame = old?.id === sentence.id;
  const selection = isSame ? carryOver(old, state.selection, sentence) : null;
  Object.assign(state, { sentence, selection, moving: null });
  history.replaceState(null, "", `#${sentence.id}`);
  [$("welcome").hidden, $("sentence").hidden] = [true, false];
  $("sentence").classList.toggle("checked", sentence.row.is_checked);
  $("sentence").classList.toggle("given", sentence.is_given);
  $("sentence").classList.toggle("gone", sentence.is_gone);
  Object.assign($("sentence-name"), { textContent: sentence.row.name, title: sentence.origin });
  $("standing").textContent = describeStanding(sentence);
  $("check").firstElementChild.textContent = sentence.row.is_checked ? "Uncheck" : "Check";
  showWords();
  updateRow();
  await showTab();
  if (!isSame) rewind();
  await learnLabels();
  showSelection(false);
}

function describeStanding({ row, is_gone, is_given, nodes }) {
  if (is_gone) return "Deleted, or joined to the sentence before";
  if (row.is_checked) return "✓ Checked, and locked";
  if (is_given) return "A given tree: only what you edit changes";
  const doubts = nodes.filter((node) => node.is_doubtful).length;
  return doubts ? `${doubts} doubtful ${doubts === 1 ? "phrase" : "phrases"}` : "";
}

function showTools() {
  const { sentence, selection } = state;
  const node = selectedNode();
  const isOpen = !sentence.row.is_checked && !sentence.is_gone;
  const width = isOpen && selection ? selection.end - selection.start : 0;
  const usable = {
    undo: sentence.undo, redo: sentence.redo, add: width, remove: width && node?.is_token === false,
    move: width && node?.parent >= 0, splitToken: width === 1, joinTokens: width > 1,
    splitSentence: width && selection.start, joinSentences: isOpen, reset: isOpen, delete: isOpen,
  };
  for (const [command, isUsable] of Object.entries(usable)) {
    document.querySelector(`[data-command=${command}]`).disabled = !isUsable;
  }
}

// The commands that select in a tree, and that correct it.

import { $, ask, tell } from "./dom.js";
import { isNew, labelKind, spell } from "./inspector.js";
import * as selections from "./selection.js";
import { changeTab, edit, select, showSelection } from "./sentence.js";
import { enqueue } from "./server.js";
import { selectedNode, state } from "./state.js";

/** What is selected, in a tree that can be changed. */
function need(isEnough, advice) {
  if (state.sentence.row.is_checked) throw new Error("This tree is checked, so it is locked. Press C to uncheck it.");
  if (!state.selection || !isEnough(selectedNode())) throw new Error(advice);
  return state.selection;
}

const isPhrase = (node) => node?.is_token === false;

/** An arrow key. `way` is 1 for right or down, and -1 for left or up. */
export function step(way, isVertical, isExtending = false) {
  const { sentence, selection, moving } = state;
  if (!isVertical && sentence.is_rtl) way = -way;
  if (state.tab !== "tree") return stepInPanel(way, isVertical);
  if (!sentence.nodes.length) return;
  if (moving) {
    const { targets, under } = moving;
    moving.under = targets.at((targets.indexOf(under) + way) % targets.length);
    return showSelection();
  }
  if (!selection) return select(isVertical ? selections.ofNode(sentence, 0) : selections.ofWords(sentence, 0, 0));
  if (isVertical) return select((way > 0 ? selections.down : selections.up)(sentence, selection));
  select((isExtending ? selections.extend : selections.sideways)(sentence, selection, way));
}

function stepInPanel(way, isVertical) {
  const buttons = [...$("canvas").querySelectorAll("button:enabled")];
  const across = state.sentence.is_rtl ? -way : way;
  if (!isVertical || !buttons.length) {
    const scrolled = document.activeElement.closest("#canvas li")?.lastElementChild ?? $("canvas");
    return scrolled.scrollBy(isVertical ? 0 : 120 * across, isVertical ? 120 * way : 0);
  }
  const next = buttons[Math.max(buttons.indexOf(document.activeElement) + way, 0)];
  next?.focus();
  next?.closest("li").scrollIntoView({ block: "nearest" });
}

export function goToWord(isLast) {
  const token = isLast ? state.sentence.tokens.length - 1 : 0;
  select(selections.ofWords(state.sentence, token, token));
}

export function goToDoubt() {
  const found = selections.nextDoubtful(state.sentence, state.selection);
  if (found) select(found);
  else tell("The parser is sure of every phrase here.");
}

/** Make a phrase. The person is asked for its category if the parser cannot choose one. */
export async function add() {
  const { start, end } = need(() => true, "Select some words first: drag across them, or hold Shift with the arrows.");
  const isTaken = state.sentence.nodes.some((x) => !x.is_token && x.start === start && x.end === end);
  if (!isTaken && !state.sentence.is_given) return addPhrase("");
  state.isAdding = true;
  showSelection();
  $("label").focus();
}

async function addPhrase(label) {
  const { start, end } = state.selection;
  await edit({ action: "add", start, end, label });
  select(selections.ofNode(state.sentence, selections.listChain(state.sentence, start, end)[0]));
}

export const remove = () => edit({ action: "remove", node: need(isPhrase, "Select a phrase to remove.").node });

export function startMoving() {
  const { node } = need((own) => own?.parent >= 0, "Select a phrase or a word to move.");
  const targets = selections.listTargets(state.sentence, node);
  if (!targets.length) throw new Error("Words keep their order, so this has nowhere to go. Move its neighbours first.");
  state.moving = { targets, under: targets.findLast((i) => i < node) ?? targets[0] };
  showSelection();
}

export const moveUnder = (under) => edit({ action: "move", node: state.selection.node, under });

/** Enter ends a move, or else starts on a label. */
export function confirm() {
  if (state.moving) return moveUnder(state.moving.under);
  need(() => true, "Select a phrase or a word first.");
  focusOn($("label"));
}

export function editFunctions() {
  need(isPhrase, "Select a phrase to give a function.");
  focusOn($("functions"));
}

function focusOn(input) {
  input.focus();
  input.select();
}

export async function submitLabel(typed) {
  const [node, kind] = [state.isAdding ? null : selectedNode(), labelKind()];
  const label = spell(typed.trim(), kind);
  const name = kind === "tags" ? label : label.split("-")[0];
  const isUnknown = name && isNew(name, kind);
  if (!node) await addPhrase(label);
  else if (label && label !== node.label) await edit({ action: "relabel", node: state.selection.node, label });
  if (isUnknown) tell(`${name} is a new label. If it was a slip, undo it.`);
  select(state.selection);
}

export async function submitFunctions(typed) {
  const functions = typed.split(/[-,\s]+/).filter(Boolean).map((name) => spell(name, "functions"));
  const { node } = need(isPhrase, "Select a phrase to give a function.");
  if (String(functions) !== String(selectedNode().functions)) await edit({ action: "set_functions", node, functions });
  select(state.selection);
}

export function splitToken() {
  const { start, end } = state.selection ?? {};
  need(() => end - start === 1, "Select one word to split.");
  $("split-text").value = state.sentence.tokens[start];
  ask($("split-dialog")).then((answer) => {
    if (answer) enqueue(() => changeTokens({ action: "split_token", token: start, text: $("split-text").value }, start));
  });
}

export function joinTokens() {
  const { start, end } = state.selection ?? {};
  need(() => end - start > 1, "Select the words to join.");
  return changeTokens({ action: "join_tokens", start, end }, start);
}

async function changeTokens(change, token) {
  await edit(change);
  select(selections.ofWords(state.sentence, token, token));
}

export function splitSentence() {
  const { start } = need(() => true, "Select the word that is to start the second sentence.");
  return edit({ action: "split_sentence", token: start });
}

export async function adopt(reading) {
  state.tab = "tree";
  await edit({ action: "adopt", reading }).finally(() => changeTab("tree"));
  $("canvas").focus();
}

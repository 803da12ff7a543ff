// Every command, with its keys. Buttons, the keyboard and the sheet of keys all read this table.

import { adapt } from "./adapting.js";
import { changeZoom } from "./canvas.js";
import * as correct from "./correcting.js";
import { $, make, tell } from "./dom.js";
import { reloadPage, turnPage } from "./list.js";
import { changeTab, edit, select } from "./sentence.js";
import { state } from "./state.js";
import * as treebank from "./treebank.js";

const plain = (action) => () => edit({ action });
const opening = (id) => () => $(id).showModal();
const focusing = (id) => () => {
  $(id).focus();
  $(id).select();
};

// Each is [keys, what it does, the function].
const GROUPS = {
  Select: {
    left: [["ArrowLeft"], "The one to the left", () => correct.step(-1, false)],
    right: [["ArrowRight"], "The one to the right", () => correct.step(1, false)],
    up: [["ArrowUp"], "The phrase above", () => correct.step(-1, true)],
    down: [["ArrowDown"], "The first child", () => correct.step(1, true)],
    moreLeft: [["Shift+ArrowLeft"], "More words, to the left", () => correct.step(-1, false, true)],
    moreRight: [["Shift+ArrowRight"], "More words, to the right", () => correct.step(1, false, true)],
    first: [["Home"], "The first word", () => correct.goToWord(false)],
    last: [["End"], "The last word", () => correct.goToWord(true)],
    doubt: [["X"], "The least sure phrase, and the next", correct.goToDoubt],
    cancel: [["Escape"], "Nothing, or leave a box", () => select(state.moving ? state.selection : null)],
  },
  Correct: {
    add: [["P"], "Make a phrase of the selection", correct.add],
    remove: [["Delete", "Backspace"], "Remove the phrase", correct.remove],
    move: [["M"], "Move it under another phrase", correct.startMoving],
    confirm: [["Enter", "L"], "Change its category or tag", correct.confirm],
    functions: [["F"], "Change its function", correct.editFunctions],
    splitToken: [["S"], "Split the word", correct.splitToken],
    joinTokens: [["J"], "Join the words", correct.joinTokens],
    splitSentence: [["Shift+S"], "Split the sentence here", correct.splitSentence],
    joinSentences: [["Shift+J"], "Join the next sentence on", plain("join_sentences")],
    reset: [["Shift+R"], "Parse the sentence anew", plain("reset")],
    delete: [["Shift+Delete"], "Delete the sentence", plain("delete")],
    undo: [["Ctrl+Z"], "Undo", plain("undo")],
    redo: [["Ctrl+Shift+Z", "Ctrl+Y"], "Redo", plain("redo")],
    check: [["C"], "Check it and go on, or uncheck it", treebank.check],
    more: [[], "More to do with this sentence", opening("more-dialog")],
  },
  See: {
    tree: [["1"], "The tree", () => changeTab("tree")],
    readings: [["2"], "Other readings", () => changeTab("readings")],
    dependencies: [["3"], "Dependencies", () => changeTab("dependencies")],
    predicates: [["4"], "Predicates", () => changeTab("predicates")],
    larger: [["+", "="], "Larger", () => changeZoom(1.2)],
    smaller: [["-"], "Smaller", () => changeZoom(1 / 1.2)],
    fit: [["0"], "Fit the whole tree, or not", () => changeZoom()],
    download: [["D"], "Download the tree", treebank.downloadTree],
  },
  Collect: {
    next: [["N"], "The next sentence", () => treebank.goOn(1)],
    previous: [["B"], "The one before", () => treebank.goOn(-1)],
    later: [["Shift+N"], "The list's next page", () => turnPage(1)],
    earlier: [["Shift+B"], "The page before", () => turnPage(-1)],
    sort: [["O"], "Sort the list again", reloadPage],
    search: [["/"], "Search by pattern", focusing("pattern")],
    paste: [["I"], "Type or paste text", focusing("text")],
    export: [["E"], "Export the checked trees", treebank.exportChecked],
    adapt: [["A"], "Adapt the model to them", adapt],
    help: [["?"], "These keys", opening("help-dialog")],
    problems: [[], "Show the warnings", opening("problems-dialog")],
  },
};
const COMMANDS = Object.assign({}, ...Object.values(GROUPS));
const BY_KEY = new Map(Object.entries(COMMANDS).flatMap(([name, [keys]]) => keys.map((key) => [key, name])));
const SIGNS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Delete: "Del", Escape: "Esc", Backspace: "⌫" };

export function run(name) {
  tell("");
  if (state.sentence || name in GROUPS.Collect) return COMMANDS[name][2]();
}

/** The command of a key, if it has one. In another alphabet, a key counts by its place. */
export function findCommand({ key, code, ctrlKey, metaKey, shiftKey, altKey }) {
  const isLetter = /^\p{L}$/u.test(key);
  const name = isLetter ? (/[a-z]/i.test(key) ? key.toUpperCase() : code.replace("Key", "")) : key;
  const isShifted = shiftKey && (isLetter || key.length > 1);
  return altKey ? undefined : BY_KEY.get((ctrlKey || metaKey ? "Ctrl+" : "") + (isShifted ? "Shift+" : "") + name);
}

/** Put each command's key on its button, and fill the sheet of keys. */
export function showKeys() {
  const spell = (key) => key.replace(/\w+$/, (name) => SIGNS[name] ?? name);
  const draw = (key) => make("kbd", { ariaHidden: "true" }, spell(key));
  for (const button of document.querySelectorAll("[data-command]")) {
    const [[key], meaning] = COMMANDS[button.dataset.command];
    button.title = key ? `${meaning} (${spell(key)})` : meaning;
    if (key) button.ariaKeyShortcuts = key.replace("Ctrl", "Control");
    if (key && !button.ariaLabel) button.append(draw(key));
  }
  for (const [heading, commands] of Object.entries(GROUPS)) {
    const rows = Object.values(commands).filter(([keys]) => keys.length);
    const cells = rows.flatMap(([keys, meaning]) => [
      make("dt", {}, ...keys.map((key) => make("kbd", {}, spell(key)))),
      make("dd", {}, meaning),
    ]);
    $("keys").append(make("section", {}, make("h3", {}, heading), make("dl", {}, ...cells)));
  }
}

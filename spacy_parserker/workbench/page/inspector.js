// The bar under the tree, which describes what is selected and takes its labels.

import { $, make, percent } from "./dom.js";
import { get } from "./server.js";
import { quote, selectedNode, state } from "./state.js";

const known = new Map(); // For each language and model, the labels that it has or was seen with.
let labels = { categories: new Set(), functions: new Set(), tags: new Set() };

/** Note the labels of the open sentence and of its model, to offer them. */
export async function learnLabels() {
  const { id, lang, nodes } = state.sentence;
  const key = JSON.stringify([lang, state.status?.model]);
  if (!known.has(key)) {
    const lists = Object.entries(await get(`sentences/${id}/labels`));
    known.set(key, Object.fromEntries(lists.map(([kind, names]) => [kind, new Set(names)])));
  }
  labels = known.get(key);
  for (const node of nodes) {
    if (node.label) labels[node.is_token ? "tags" : "categories"].add(node.label);
    node.functions.forEach((name) => labels.functions.add(name));
  }
}

/** What was typed, in capitals if only so it is a known label. */
export function spell(typed, kind) {
  const [first, ...rest] = kind === "tags" ? [typed] : typed.split("-");
  const fit = (name, names) => (!names.has(name) && names.has(name.toUpperCase()) ? name.toUpperCase() : name);
  return [fit(first, labels[kind]), ...rest.map((name) => fit(name, labels.functions))].join("-");
}

export const isNew = (label, kind) => labels[kind].size > 0 && !labels[kind].has(label);

/** Which kind of label the first box takes. */
export const labelKind = () => (selectedNode()?.is_token && !state.isAdding ? "tags" : "categories");

export function showInspector() {
  const node = state.isAdding ? null : selectedNode();
  const isOpen = Boolean(state.selection) && !state.sentence.row.is_checked;
  $("inspector").hidden = state.tab !== "tree" && !state.selection;
  $("label-name").textContent = node?.is_token ? "Tag" : node || !state.selection ? "Category" : "New phrase";
  fill($("label"), node?.label, isOpen);
  fill($("functions"), node?.functions.join("-"), isOpen && node?.is_token === false);
  offer($("labels"), labels[labelKind()]);
  offer($("function-names"), labels.functions);
  $("facts").replaceChildren(...listFacts(node));
}

function fill(input, value, isOpen) {
  input.disabled = !isOpen;
  if (input !== document.activeElement) input.value = value ?? "";
}

function offer(list, names) {
  const sorted = [...names].sort();
  if (list.dataset.names === String(sorted)) return;
  list.dataset.names = sorted;
  list.replaceChildren(...sorted.map((value) => make("option", { value })));
}

function listFacts(node) {
  const { selection, sentence, moving } = state;
  const key = (name) => make("kbd", {}, name);
  const hint = (...parts) => [make("span", { className: "hint" }, ...parts)];
  if (moving) return hint("Choose the green phrase that it goes under: click it, or use the arrows and ", key("Enter"));
  if (!selection) return hint("Click a phrase, drag across words, or use the arrows. ", key("X"), " goes to the least sure phrase.");
  const fact = (name, value, className = "") => make("span", { className }, `${name} `, make("b", {}, make("bdi", {}, value)));
  const words = make("bdi", { className: "quote" }, quote(selection.start, selection.end));
  if (!node) return [words];
  const facts = [];
  if (node.head !== null) facts.push(fact("head", sentence.tokens[node.head]));
  if (node.relation) facts.push(fact("relation", node.relation));
  if (node.is_said) facts.push(fact("set by", "you"));
  else if (sentence.is_given && node.is_doubtful) facts.push(fact("the parser has", "a phrase that crosses it", "doubt"));
  else if (!sentence.is_given && !node.is_token) {
    facts.push(fact("probability", percent(node.probability), node.is_doubtful ? "doubt" : ""));
  }
  return [...facts, words];
}

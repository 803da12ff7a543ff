// The open sentence's words and drawings, and the marks of what is selected in them.

import { $, make, readSvg } from "./dom.js";
import { state } from "./state.js";

// A tree is shrunk to fit, but by itself no further than can be read.
const [LEAST, READABLE, LARGEST, MOST] = [0.15, 0.8, 1.4, 3];
let zoom = null; // A factor, or "fit", or null for a readable size.

export function showWords() {
  const { tokens, spaces, is_rtl } = state.sentence;
  const words = tokens.flatMap((token, i) => {
    const word = make("bdi", {}, token);
    word.dataset.token = i;
    return [word, spaces[i]];
  });
  $("words").dir = is_rtl ? "rtl" : "ltr";
  $("words").replaceChildren(...words);
}

export function showTree() {
  const { svg, nodes } = state.sentence;
  if (!svg) return showNote(state.status?.model.message || "This sentence is waiting to be parsed.");
  const drawing = readSvg(svg);
  for (const group of drawing.querySelectorAll("[data-node]")) {
    const node = nodes[group.dataset.node];
    group.classList.add(node.is_token ? "token" : "phrase");
    group.classList.toggle("doubtful", node.is_doubtful);
    group.classList.toggle("said", node.is_said);
  }
  show(drawing);
}

export const showNote = (text) => show(make("p", { className: "note" }, text));

/** Put something in the canvas. The view stays where it was, counting from the words. */
export function show(content) {
  const canvas = $("canvas");
  const [left, under] = [canvas.scrollLeft, canvas.scrollHeight - canvas.scrollTop];
  canvas.replaceChildren(content);
  resize();
  canvas.scrollTo(left, canvas.scrollHeight - under);
}

/** Go to where the sentence starts. */
export function rewind() {
  const canvas = $("canvas");
  const isTree = state.tab === "tree" || state.tab === "dependencies";
  canvas.scrollTo(state.sentence.is_rtl ? canvas.scrollWidth : 0, isTree ? canvas.scrollHeight : 0);
}

export function resize() {
  for (const drawing of $("canvas").querySelectorAll("svg")) {
    const { width, height } = drawing.viewBox.baseVal;
    const factor = measureZoom(drawing);
    drawing.setAttribute("width", width * factor);
    drawing.setAttribute("height", height * factor);
  }
}

/** Multiply the size. With no factor, go between the whole tree and a readable size. */
export function changeZoom(factor) {
  const drawing = $("canvas").querySelector("svg");
  if (!drawing) return;
  if (factor) zoom = Math.max(LEAST, Math.min(measureZoom(drawing) * factor, MOST));
  else zoom = zoom === "fit" ? null : "fit";
  resize();
  reveal();
}

function measureZoom(drawing) {
  if (typeof zoom === "number") return zoom;
  const { width, height } = drawing.viewBox.baseVal;
  const { offsetWidth, offsetHeight } = $("canvas");
  const isAlone = drawing.parentNode === $("canvas");
  const fitting = Math.min((offsetWidth - (isAlone ? 28 : 80)) / width, (offsetHeight - 28) / height);
  return Math.max(zoom === "fit" ? 0 : READABLE, Math.min(fitting, isAlone ? LARGEST : 0.95));
}

export function markSelection() {
  const { selection, sentence, moving } = state;
  const has = (token) => Boolean(selection) && selection.start <= token && token < selection.end;
  for (const word of $("words").children) word.classList.toggle("chosen", has(word.dataset.token));
  for (const group of $("canvas").querySelectorAll("[data-node]")) {
    const node = Number(group.dataset.node);
    const { is_token, start } = sentence.nodes[node];
    group.classList.toggle("selected", node === selection?.node);
    group.classList.toggle("chosen", is_token && has(start));
    group.classList.toggle("target", Boolean(moving?.targets.includes(node)));
    group.classList.toggle("aimed", node === moving?.under);
  }
}

/** Scroll to what is selected. Of bare words, that is the end that was last moved. */
export function reveal() {
  const { selection, sentence, moving } = state;
  if (!selection) return;
  const token = selection.anchor === selection.start ? selection.end - 1 : selection.start;
  const leaf = sentence.nodes.findLastIndex((x) => x.start === token);
  const node = moving?.under ?? selection.node ?? leaf;
  const [canvas, group] = [$("canvas"), $("canvas").querySelector(`[data-node="${node}"]`)];
  $("words").children[token]?.scrollIntoView({ block: "nearest" });
  if (!group) return;
  const [own, view] = [group.getBoundingClientRect(), canvas.getBoundingClientRect()];
  const beyond = (low, high, margin) => Math.min(low - margin, 0) + Math.max(high + margin, 0);
  canvas.scrollBy(
    beyond(own.left - view.left, own.right - view.right, 120),
    beyond(own.top - view.top, own.bottom - view.bottom, 20),
  );
}

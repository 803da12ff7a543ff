// The mouse: a click selects, a drag across words selects them, and a drag onto a phrase moves.

import { moveUnder, confirm } from "./correcting.js";
import { $, tell } from "./dom.js";
import { listTargets, ofNode, ofWords } from "./selection.js";
import { select, showSelection } from "./sentence.js";
import { enqueue } from "./server.js";
import { state } from "./state.js";

let pressed = null; // What the button went down on.

/** The node and the token under the pointer. A phrase has no token, and the heading no node. */
function locate({ target }) {
  const word = target.closest?.("[data-token]");
  if (word) return { node: null, token: Number(word.dataset.token) };
  const group = target.closest?.("[data-node]");
  if (!group) return null;
  const node = Number(group.dataset.node);
  const { is_token, start } = state.sentence.nodes[node];
  return { node, token: is_token ? start : null };
}

function press(event) {
  const found = locate(event);
  const { sentence, selection, moving } = state;
  if (event.button !== 0 || !sentence.nodes.length) return;
  if (!found) return event.target.closest("svg") && select(null);
  tell("");
  if (moving && found.token === null) return enqueue(() => moveUnder(found.node));
  pressed = found;
  if (found.token === null) return select(ofNode(sentence, found.node), false);
  const anchor = event.shiftKey && selection ? selection.anchor : found.token;
  select(ofWords(sentence, anchor, found.token), found.node === null);
}

function drag(event) {
  if (!pressed) return;
  const found = locate(event);
  const { sentence } = state;
  if (pressed.token !== null && found?.token != null) {
    return select(ofWords(sentence, state.selection.anchor, found.token), false);
  }
  const isMovable = pressed.node !== null && pressed.node === state.selection.node && !sentence.row.is_checked;
  if (!isMovable || (!state.moving && found?.node === pressed.node)) return;
  const under = found?.token === null && found.node !== pressed.node ? found.node : null;
  state.moving = { targets: listTargets(sentence, pressed.node), under };
  showSelection(false);
}

function release() {
  if (pressed && state.moving) {
    const { under } = state.moving;
    const isElsewhere = under !== null && under !== state.sentence.nodes[pressed.node].parent;
    select(state.selection, false);
    if (isElsewhere) enqueue(() => moveUnder(under));
  }
  pressed = null;
}

export function listenToPointer() {
  for (const area of [$("canvas"), $("words")]) area.addEventListener("mousedown", press);
  $("canvas").addEventListener("dblclick", (event) => locate(event) && enqueue(confirm));
  document.addEventListener("mousemove", drag);
  document.addEventListener("mouseup", release);
}

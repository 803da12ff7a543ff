// What is selected in a sentence, and where each arrow key leads.
//
// A selection is {start, end, node, anchor}. It has tokens start to end, which is half-open, and a
// node's place, or null for bare words. Extending it keeps the token at anchor.

const SURE = 0.95;

export function ofNode({ nodes }, node) {
  const { start, end } = nodes[node];
  return { start, end, node, anchor: start };
}

/** The places of the nodes over just these tokens, outermost first. */
export function listChain({ nodes }, start, end) {
  return [...nodes.keys()].filter((i) => nodes[i].start === start && nodes[i].end === end);
}

/** From one token to another. One token is its own node, and several are their phrase if any. */
export function ofWords(sentence, anchor, other) {
  const [start, end] = [Math.min(anchor, other), Math.max(anchor, other) + 1];
  const chain = listChain(sentence, start, end);
  return { start, end, anchor, node: (end - start === 1 ? chain.at(-1) : chain[0]) ?? null };
}

/** The same words in a changed tree, at the same height over them if that can be. */
export function carryOver(old, selection, sentence) {
  if (!selection || selection.end > sentence.tokens.length) return null;
  const { start, end, node } = selection;
  const height = node === null ? Infinity : listChain(old, start, end).reverse().indexOf(node);
  const chain = listChain(sentence, start, end).reverse();
  return { ...selection, node: chain[Math.min(height, chain.length - 1)] ?? null };
}

export function up(sentence, { start, end, node }) {
  const { nodes } = sentence;
  const above = node === null ? nodes.findLastIndex((x) => x.start <= start && end <= x.end) : nodes[node].parent;
  return ofNode(sentence, Math.max(above, 0));
}

/** To the first child. In pre-order that is the next node. */
export function down(sentence, { start, node }) {
  if (node === null || sentence.nodes[node].is_token) return ofWords(sentence, start, start);
  return ofNode(sentence, node + 1);
}

/** From a word to the next word, and from a phrase to the largest one that stands beside it. */
export function sideways(sentence, selection, way) {
  const { start, end, node } = selection;
  const token = way > 0 ? end : start - 1;
  if (token < 0 || token >= sentence.tokens.length) return selection;
  if (node === null || sentence.nodes[node].is_token) return ofWords(sentence, token, token);
  return ofNode(sentence, sentence.nodes.findIndex((x) => (way > 0 ? x.start === end : x.end === start)));
}

export function extend(sentence, { start, end, anchor }, way) {
  const moving = (anchor === start ? end - 1 : start) + way;
  return ofWords(sentence, anchor, Math.max(0, Math.min(moving, sentence.tokens.length - 1)));
}

/** Through the phrases that are at all unsure, from the least probable. */
export function nextDoubtful(sentence, selection) {
  const chance = (i) => sentence.nodes[i].probability;
  const unsure = [...sentence.nodes.keys()].filter((i) => chance(i) < SURE).sort((a, b) => chance(a) - chance(b));
  return unsure.length ? ofNode(sentence, unsure[(unsure.indexOf(selection?.node) + 1) % unsure.length]) : null;
}

/** The phrases that a node can move under with the words in their order: beside it or above it. */
export function listTargets({ nodes, words }, node) {
  const { start, end, parent } = nodes[node];
  const isBare = (from, to) => from <= to && !words.some((word) => from <= word && word < to);
  const targets = [...nodes.keys()].filter(
    (i) => !nodes[i].is_token && (isBare(nodes[i].end, start) || isBare(end, nodes[i].start)),
  );
  for (let left = parent; left > 0; left = nodes[left].parent) {
    if (!isBare(nodes[left].start, start) && !isBare(end, nodes[left].end)) break;
    targets.push(nodes[left].parent);
  }
  return targets.sort((a, b) => a - b);
}

// All that the page is showing.

export const state = {
  status: null, // The server's last report.
  sentence: null,
  selection: null,
  tab: "tree",
  pattern: "", // The one that was last searched for.
  moving: null, // While a node is being moved: the phrases it can go under, and the chosen one.
  isAdding: false, // The category box names a new phrase, and not the selected one.
};

export const selectedNode = () => state.sentence?.nodes[state.selection?.node] ?? null;

export function quote(start, end) {
  const { tokens, spaces } = state.sentence;
  return tokens.slice(start, end).map((token, i) => token + spaces[start + i]).join("").trim();
}

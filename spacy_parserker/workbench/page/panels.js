// The tabs beside the tree: other readings, dependencies and predicates.

import { rewind, show, showNote, showTree } from "./canvas.js";
import { make, percent, readSvg } from "./dom.js";
import { get } from "./server.js";
import { state } from "./state.js";

const PANELS = { readings: makeReadings, dependencies: ({ svg }) => readSvg(svg), predicates: makePredicates };
const ROLES = {
  nsubj: "subject", "nsubj:pass": "passive subject", csubj: "subject", obj: "object",
  iobj: "indirect object", obl: "oblique", "obl:agent": "agent", ccomp: "clause",
  xcomp: "open clause", advcl: "adverbial clause",
};

export async function showTab() {
  const { tab, sentence } = state;
  for (const button of document.querySelectorAll("[role=tab]")) {
    button.ariaSelected = String(button.dataset.command === tab);
  }
  if (tab === "tree") return showTree();
  try {
    show(PANELS[tab](await get(`sentences/${sentence.id}/${tab}`)));
    rewind();
  } catch (error) {
    showNote(error.message);
  }
}

function makeReadings(readings) {
  const cards = readings.map((reading, i) => {
    const button = make("button", { disabled: reading.is_current }, reading.is_current ? "Your tree" : "Use this one");
    button.dataset.reading = i;
    const chance = make("b", {}, percent(reading.probability));
    const heading = make("p", {}, button, chance, make("meter", { value: reading.probability }));
    return make("li", {}, heading, make("div", {}, readSvg(reading.svg)));
  });
  const note = make("p", { className: "hint" }, "Shaded phrases differ from your tree. Use ↑ and ↓ to choose, and Enter to take one.");
  return make("div", { className: "readings" }, note, make("ol", {}, ...cards));
}

function makePredicates(predicates) {
  if (!predicates.length) return make("p", { className: "note" }, "This sentence has no predicate.");
  const cards = predicates.map(({ verb, text, arguments: given, negated, passive, mood }) => {
    const marks = [negated && "negated", passive && "passive", mood !== "statement" && mood].filter(Boolean);
    const heading = make("h3", {}, make("bdi", {}, verb), ...marks.map((mark) => make("small", {}, mark)));
    const rows = given.flatMap(({ role, text }) => [
      make("dt", {}, ROLES[role] ?? "", " ", make("code", {}, role)),
      make("dd", {}, make("bdi", {}, text)),
    ]);
    return make("li", {}, heading, make("dl", {}, ...rows), make("p", { dir: "auto" }, text));
  });
  return make("ol", { className: "predicates" }, ...cards);
}

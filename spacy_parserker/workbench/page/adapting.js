// The dialog that follows the model as it adapts.

import { $, count, tell } from "./dom.js";
import { enqueue, get, send } from "./server.js";

let wasRunning = false;

/** Start, unless a run is going on or has learnt from just this many trees. Then show that one. */
export async function adapt() {
  const { adaptation, checked } = await get("status");
  const isOld = adaptation.is_running || adaptation.latest?.trees === checked;
  showAdaptation(isOld ? adaptation : await send("POST", "adaptation"));
  $("adapt-dialog").showModal();
}

export function showAdaptation({ is_running, step, steps, problem, latest, summary, folder, in_use }) {
  const isDone = !is_running && Boolean(latest);
  const running = steps ? `Step ${count(step)} of ${count(steps)}.` : "Reading the checked trees.";
  const news = is_running ? `${running} You can close this and go on working.` : problem || summary;
  const use = {
    latest: "The adapted model is in use, and parses the unchecked sentences again.",
    earlier: "It is not in use: the model that you adapted earlier still is.",
    original: "It is not in use: the original model is.",
  }[in_use];
  $("adapt-news").textContent = news;
  $("adapt-use").textContent = isDone && !problem ? use : "";
  $("adapt-folder").lastElementChild.textContent = `--model "${folder}"`;
  if (steps) $("adapt-progress").value = step / steps;
  else $("adapt-progress").removeAttribute("value");
  const shown = {
    "adapt-progress": is_running, "adapt-stop": is_running, "adapt-again": !is_running,
    "adapt-folder": isDone && !problem, "use-latest": isDone && in_use !== "latest",
    "use-original": !is_running && in_use !== "original",
  };
  for (const [id, isShown] of Object.entries(shown)) $(id).hidden = !isShown;
  if (wasRunning && !is_running && !$("adapt-dialog").open) tell(problem || `${summary} ${use}`, true);
  wasRunning = is_running;
}

export function listenToAdapting() {
  const requests = {
    "adapt-again": ["POST"], "adapt-stop": ["DELETE"],
    "use-latest": ["PUT", { use: "latest" }], "use-original": ["PUT", { use: "original" }],
  };
  for (const [id, [method, body]] of Object.entries(requests)) {
    $(id).addEventListener("click", () => enqueue(async () => showAdaptation(await send(method, "adaptation", body))));
  }
}

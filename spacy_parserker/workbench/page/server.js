// Requests to the server, and the queue that keeps a person's commands in order.

import { make, tell } from "./dom.js";

async function request(method, path, query = {}, body = undefined) {
  const headers = body ? { "Content-Type": "application/json" } : {};
  let response;
  try {
    const address = `api/${path}?${new URLSearchParams(query)}`;
    response = await fetch(address, { method, headers, body: JSON.stringify(body) });
  } catch {
    throw new Error("The server does not answer. Your earlier work is saved: start parserker serve again.");
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const text = detail ?? `The server failed, with status ${response.status}. Its terminal says why.`;
  throw Object.assign(new Error(text), { status: response.status });
}

export const get = async (path, query) => (await request("GET", path, query)).json();
export const send = async (method, path, body, query) => (await request(method, path, query, body)).json();

/** Save a file. A refusal is shown as a message, where a link would open it as a page. */
export async function download(path, query, name) {
  const href = URL.createObjectURL(await (await request("GET", path, query)).blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let last = Promise.resolve();
let waiting = 0;
let refusals = 0;

/**
 * Run a task after all the earlier ones, so that a quick typist loses no key.
 * If the server refuses one, those behind it are dropped: they were meant for the tree it would give.
 */
export function enqueue(task) {
  const known = refusals;
  waiting += 1;
  document.body.ariaBusy = "true";
  last = last
    .then(() => known === refusals && task())
    .catch((error) => {
      if (error.status) refusals += 1;
      tell(error.message, true);
    })
    .finally(() => {
      waiting -= 1;
      document.body.ariaBusy = String(waiting > 0);
    });
  return last;
}

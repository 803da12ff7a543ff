// Making elements. Users' text only ever becomes a text node.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== ""));
  return element;
}

/** One of the server's drawings. */
export function readSvg(text) {
  const drawing = new DOMParser().parseFromString(text, "image/svg+xml");
  return document.importNode(drawing.documentElement, true);
}

export const count = (number) => number.toLocaleString("en");
export const percent = (chance) => (chance < 0.005 ? "under 1%" : `${Math.round(100 * chance)}%`);

let hiding;

/** Show a line for a while. An error stays until the next command. */
export function tell(text, isError = false) {
  clearTimeout(hiding);
  Object.assign($("message"), { textContent: text, hidden: !text, className: isError ? "error" : "" });
  if (text && !isError) hiding = setTimeout(() => tell(""), 6000);
}

/** Open a dialog, and give the value of the button that closes it. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

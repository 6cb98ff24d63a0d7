// Taking things away: the link, the picture and the table.

import { words } from "./data.js";
import { byId, element } from "./results.js";

/** @param {Blob} blob @param {string} name */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {HTMLCanvasElement} canvas */
export function savePicture(canvas) {
  canvas.toBlob((blob) => blob && download(blob, "picture.png"));
}

/** A spreadsheet would run some words as formulas, unless an apostrophe stands first. @param {string} text */
function csvText(text) {
  const safe = /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** @param {import("./views.js").Cell} cell */
function csvCell(cell) {
  if (typeof cell !== "number") return csvText(cell.map((id) => words[id]).join(", "));
  return Number.isInteger(cell) ? String(cell) : cell.toFixed(4);
}

/** Several tables become one, with a column for the model. @param {import("./views.js").Table[]} tables */
export function saveTables(tables) {
  const columns = [...new Set(tables.flatMap((table) => table.columns))];
  const model = (/** @type {string} */ name) => (tables.length > 1 ? [csvText(name)] : []);
  const lines = tables.flatMap((table) =>
    table.rows.map((row) => {
      const cells = columns.map((name) => row[table.columns.indexOf(name)] ?? []);
      return [...cells.map(csvCell), ...model(table.model ?? "")];
    }),
  );
  const text = [[...columns.map(csvText), ...model("model")], ...lines].map((line) => `${line}\n`);
  download(new Blob(["\ufeff", ...text], { type: "text/csv" }), "table.csv"); // the mark tells Excel of UTF-8
}

export async function copyLink() {
  const advice = "In another copy of this file, add the part from # to its address.";
  try {
    await navigator.clipboard.writeText(location.href);
    byId("status").textContent = `Copied. ${advice}`;
  } catch {
    byId("status").textContent = `The link is in the address bar: ${location.hash} ${advice}`;
  }
}

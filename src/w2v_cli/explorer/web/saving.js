// Taking things away: the link, the picture and the table.

import { contents, newest, noun, words } from "./data.js";
import { paint, themed } from "./painting.js";
import { byId, element } from "./results.js";
import { periodOf } from "./scenes.js";

/** @typedef {import("./answers.js").Answer} Answer */

const PRINTED_PIXELS = 2400; // eight inches, at 300 an inch
const MOST_AREA = 16e6; // of a canvas, on an iPhone

/** @param {Blob} blob @param {Answer} answer @param {string} extension */
function download(blob, { file = "map" }, extension, period = "") {
  const slugs = [file, period].map((text) => text.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "");
  const short = slugs.map((slug) => Array.from(slug).slice(0, 60).join(""));
  const name = short.filter(Boolean).join("-");
  const href = URL.createObjectURL(blob);
  element("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} width */
function wrapped(pen, text, width) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** As it is on the screen, but sharper, and under a title.
 * @param {import("./layout.js").Layout} layout @param {Answer} answer @param {string} caption */
export function savePicture(layout, answer, caption) {
  const canvas = element("canvas", {});
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const margin = 12;
  const lines = [
    { text: answer.heading, font: "bold 18px system-ui, sans-serif", color: "--ink", height: 24 },
    {
      text: `${contents.title}. ${caption}`,
      font: "12px system-ui, sans-serif",
      color: "--faint",
      height: 17,
    },
  ].flatMap((style) => {
    pen.font = style.font;
    return wrapped(pen, style.text, layout.width - 2 * margin).map((text) => ({ ...style, text }));
  });
  const head = 2 * margin + lines.reduce((total, { height }) => total + height, 0);
  const sharpest = Math.sqrt(MOST_AREA / layout.width / (head + layout.height));
  const sharpness = Math.min(sharpest, Math.max(2, PRINTED_PIXELS / layout.width));
  canvas.width = Math.round(layout.width * sharpness);
  canvas.height = Math.round((head + layout.height) * sharpness);
  pen.setTransform(sharpness, 0, 0, sharpness, 0, head * sharpness);
  paint(pen, layout);
  [pen.fillStyle, pen.textAlign] = [themed("--paper"), "left"];
  pen.fillRect(0, -head, layout.width + 1, head + 1);
  let y = margin - head - 6;
  for (const { text, font, color, height } of lines) {
    [pen.font, pen.fillStyle, y] = [font, themed(color), y + height];
    pen.fillText(text, margin, y, layout.width - 2 * margin);
  }
  canvas.toBlob((blob) => blob && download(blob, answer, "png", periodOf(layout.scene)));
}

/** A spreadsheet would run some words as formulas, unless an apostrophe stands first. @param {string} text */
function csvText(text) {
  const safe = /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** @param {import("./answers.js").Cell | undefined} cell */
function csvCell(cell) {
  if (cell === null || cell === undefined) return "";
  if (Array.isArray(cell)) return csvText(cell.map((id) => words[id]).join(", "));
  if (typeof cell !== "number") return csvText(cell.text);
  if (Number.isInteger(cell)) return String(cell);
  return cell > 0 && cell < 1e-4 ? cell.toExponential(2) : cell.toFixed(4);
}

/** Several tables become one. The last columns say what each row is of. @param {Answer} answer */
export function saveTables(answer) {
  const { tables = [], about = {} } = answer;
  const columns = [...new Set(tables.flatMap((table) => table.columns))];
  const names = columns[0] === noun ? contents.names : null;
  const hasModel = tables.some(({ model }) => model !== "");
  const lines = tables.flatMap(({ rows, columns: own, model = newest.name }) =>
    rows.map((row) => {
      const name = names && Array.isArray(row[0]) ? [names[row[0][0]] ?? ""] : [];
      const more = [...name, ...Object.values(about), ...(hasModel ? [model] : [])];
      return [...columns.map((each) => csvCell(row[own.indexOf(each)])), ...more.map(csvText)];
    }),
  );
  const header = [
    ...columns,
    ...(names ? ["name"] : []),
    ...Object.keys(about),
    ...(hasModel ? ["model"] : []),
  ];
  const text = [header.map(csvText), ...lines].map((line) => `${line}\n`);
  download(new Blob(["\ufeff", ...text], { type: "text/csv" }), answer, "csv"); // the mark tells Excel of UTF-8
}

export async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    byId("status").textContent =
      "Copied. In another copy of this file, add the part from # to its address.";
  } catch {
    byId("status").textContent = `Add this to the address of the page’s file: ${location.hash}`;
  }
}

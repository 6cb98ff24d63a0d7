// An answer as headings, tables and passages. Users' text goes in only as text nodes.

import { linkTo } from "./address.js";
import { contents, counted, labelOf, noun, words } from "./data.js";
import { colorOfCluster } from "./scenes.js";

/** @type {Record<string, string>} */
const HEADINGS = {
  word: "Examples from the text",
  item: "Examples from the log",
  document: "How it starts",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} value @param {string} column */
export function asText(value, column) {
  if (column.startsWith("count") || column === "size") return counted(value);
  if (column === "p-value") return value < 1e-4 ? "< 0.0001" : value.toFixed(4);
  if (column === "agreement") return `${Math.round(100 * value)}%`;
  return value.toFixed(3).replace("-0.000", "0.000");
}

/** @param {import("./answers.js").Link} link */
export function anchorOf({ text, href, isCurrent }) {
  return element("a", { href, dir: "auto", ariaCurrent: isCurrent ? "true" : null }, text);
}

/** @param {number} id */
const anchorOfWord = (id) => anchorOf({ text: labelOf(id), href: linkTo({ word: words[id] }) });

/** @param {import("./answers.js").Cell} cell @param {string} column @returns {(Node | string)[]} */
function partsOfCell(cell, column) {
  if (cell === null || typeof cell === "number") return cell === null ? [] : [asText(cell, column)];
  if (!Array.isArray(cell)) return [anchorOf(cell)];
  const [id] = cell;
  if (column === noun && contents.names?.[id]) {
    const other = labelOf(id) === words[id] ? contents.names[id] : words[id];
    return [anchorOfWord(id), " ", element("small", { dir: "auto" }, other)];
  }
  return cell.flatMap((each, at) => [
    ...(at ? [contents.names ? "; " : ", "] : []),
    anchorOfWord(each),
  ]);
}

/** @param {import("./answers.js").Table} table */
function tableOf({ caption, columns, rows, swatches }) {
  const kinds = columns.map((_, at) => (typeof rows[0]?.[at] === "number" ? "number" : ""));
  const headings = columns.map((name, at) =>
    element("th", { scope: "col", className: kinds[at] }, name),
  );
  const lines = rows.map((row, number) => {
    const cells = row.map((cell, at) => {
      const made = element("td", { className: kinds[at] }, ...partsOfCell(cell, columns[at]));
      made.dataset.column = columns[at];
      return made;
    });
    if (swatches) {
      const swatch = element("span", { className: "swatch" });
      swatch.style.background = `var(${colorOfCluster(number)})`;
      cells[0].prepend(swatch);
    }
    return element("tr", {}, ...cells);
  });
  return element(
    "table",
    { className: columns.some((name) => name.startsWith("neighbours")) ? "wide" : "" },
    ...(caption ? [element("caption", {}, caption)] : []),
    ...(rows.length ? [element("thead", {}, element("tr", {}, ...headings))] : []),
    element("tbody", {}, ...lines),
  );
}

/** Each in a box of its own. @param {string} items With tabs between them. */
function boxedItems(items, isMatch = false) {
  return items
    .split("\t")
    .filter(Boolean)
    .flatMap((item) => {
      const id = words.indexOf(item);
      const shown = isMatch
        ? element("mark", {}, id < 0 ? item : labelOf(id))
        : id < 0
          ? item
          : anchorOfWord(id);
      return [element("span", { className: "item" }, shown), " "];
    });
}

/** @param {import("./data.js").Passage[]} passages */
function listOfPassages(passages = []) {
  const items = passages.map(([source, left, match, right, , more]) => {
    const rest = more ? `and ${counted(more)} more` : "";
    const parts =
      noun === "item"
        ? [...boxedItems(left), ...boxedItems(match, true), ...boxedItems(right), rest]
        : [left, element("mark", {}, match), right];
    return element("li", { dir: "auto" }, ...parts, element("cite", {}, contents.sources[source]));
  });
  const heading = element("h3", {}, HEADINGS[noun]);
  return items.length ? [heading, element("ul", {}, ...items)] : [];
}

/** @param {import("./answers.js").Note[]} notes */
function paragraphs(notes = [], className = "") {
  return notes.filter(Boolean).map((note) => {
    const parts = [note].flat().map((part) => (typeof part === "string" ? part : anchorOf(part)));
    return element("p", { className }, ...parts);
  });
}

/** @param {import("./answers.js").Answer} answer */
export function showResults({ heading, warnings, tables = [], notes, passages }) {
  const sections = tables.map((table) =>
    element("div", {}, tableOf(table), ...listOfPassages(table.passages)),
  );
  byId("heading").textContent = heading;
  byId("results").replaceChildren(
    ...paragraphs(warnings, "lead"),
    element("div", { className: "tables" }, ...sections),
    ...paragraphs(notes),
    ...listOfPassages(passages),
  );
}

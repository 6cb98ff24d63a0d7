// An answer as headings, tables and passages. Users' text goes in only as text nodes.

import { linkTo, linkWithCorrection } from "./address.js";
import { contents, words } from "./data.js";
import { colorOfCluster } from "./scenes.js";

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
function asText(value, column) {
  if (column === "count" || column === "size") return value.toLocaleString("en");
  return column === "agreement" ? `${Math.round(100 * value)}%` : value.toFixed(3);
}

/** @param {number[]} ids @param {(word: string) => string} target */
function links(ids, target = (word) => linkTo({ word })) {
  const anchors = ids.map((id) =>
    element("a", { href: target(words[id]), dir: "auto" }, words[id]),
  );
  return anchors.flatMap((anchor, at) => (at ? [", ", anchor] : [anchor]));
}

/** @param {import("./views.js").Table} table */
function tableOf({ caption, columns, rows, swatches }) {
  const kinds = columns.map((_, at) => (typeof rows[0]?.[at] === "number" ? "number" : ""));
  const headings = columns.map((name, at) =>
    element("th", { scope: "col", className: kinds[at] }, name),
  );
  const lines = rows.map((row, number) => {
    const cells = row.map((cell, at) =>
      element(
        "td",
        { className: kinds[at] },
        ...(typeof cell === "number" ? [asText(cell, columns[at])] : links(cell)),
      ),
    );
    if (swatches) {
      const swatch = element("span", { className: "swatch" });
      swatch.style.background = `var(${colorOfCluster(number)})`;
      cells[0].prepend(swatch);
    }
    return element("tr", {}, ...cells);
  });
  return element(
    "table",
    {},
    ...(caption ? [element("caption", {}, caption)] : []),
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...lines),
  );
}

/** @param {number} id */
function passagesOf(id) {
  const items = (contents.passages?.[id] ?? []).map(([name, left, match, right]) => {
    const source = /^\d+$/.test(name) ? `No. ${name}` : name;
    return element(
      "li",
      { dir: "auto" },
      left,
      element("mark", {}, match),
      right,
      element("cite", {}, source),
    );
  });
  return items.length ? [element("h3", {}, "In the text"), element("ul", {}, ...items)] : [];
}

/** @param {import("./views.js").Answer} answer */
export function showResults({ heading, note, tables, quoted, suggestions }) {
  const parts = [];
  if (note) parts.push(element("p", {}, note));
  if (suggestions?.ids.length) {
    const offered = links(suggestions.ids, (word) => linkWithCorrection(suggestions.typed, word));
    parts.push(element("p", {}, "Did you mean ", ...offered, "?"));
  }
  if (tables) parts.push(element("div", { className: "tables" }, ...tables.map(tableOf)));
  if (quoted !== undefined) parts.push(...passagesOf(quoted));
  byId("heading").textContent = heading;
  byId("results").replaceChildren(...parts);
  byId("answer").scrollTop = 0;
}

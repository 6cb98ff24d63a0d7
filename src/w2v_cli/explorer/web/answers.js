// What a view gives back, and what it says of words that it cannot use.

import { linkWithCorrection } from "./address.js";
import { contents, counted, hasVector, labelOf, models, newest, noun, words } from "./data.js";
import { mapScene } from "./scenes.js";
import { closeSpellings, findWord, typedForm } from "./spelling.js";

/**
 * @typedef {{text: string, href: string, isCurrent?: boolean}} Link
 * @typedef {string | (string | Link)[]} Note
 * @typedef {number | number[] | Link | null} Cell A number, the ids of some words, a link, or nothing.
 * @typedef {object} Table
 * @property {string[]} columns
 * @property {Cell[][]} rows
 * @property {string} [model] Whose it is, if not the last model's.
 * @property {string} [caption]
 * @property {boolean} [swatches] Each row is a cluster, in their order.
 * @property {import("./data.js").Passage[]} [passages]
 * @typedef {object} Answer
 * @property {string} heading
 * @property {import("./scenes.js").Scene} scene
 * @property {Note[]} [warnings] They stand above the tables, and the notes below.
 * @property {Note[]} [notes]
 * @property {Table[]} [tables]
 * @property {import("./data.js").Passage[]} [passages] Those that are of no one table.
 * @property {Link[]} [pictures] The pictures to choose from.
 * @property {Record<string, string>} [asked] What to fill the form with, if not the address.
 * @property {Record<string, string>} [about] Columns that say what a saved table is of.
 * @property {string} [file] What to call the saved files.
 */

const MOST_CORRECTED = 3;
export const inNewest = models.length > 1 ? ` This uses ${newest.name}.` : "";

/** @param {string} text */
export const quoted = (text) => `“${text.length > 160 ? `${text.slice(0, 160)}…` : text}”`;

/** @param {number[]} ids */
export const listed = (ids, between = ", ") => ids.map(labelOf).join(between);

/** @param {Link[]} links @returns {(string | Link)[]} */
export const withCommas = (links) => links.flatMap((link, at) => (at ? [", ", link] : [link]));

/** Its id, or −1 unless the last model has it. @param {string} typed */
export function usable(typed) {
  const id = findWord(typed);
  return hasVector(id) ? id : -1;
}

/** The ids of an entry's words, if it has several and all can be used. @param {string} typed */
export function partsOf(typed) {
  const ids = typed
    .split(/[\s,]+/)
    .filter(Boolean)
    .slice(0, 21)
    .map(usable);
  return ids.length > 1 && ids.length <= 20 && !ids.includes(-1) ? ids : [];
}

/** @param {string[]} entries */
const theseAre = (entries) =>
  `${entries.map(quoted).join(", ")} ${entries.length > 1 ? "are" : "is"}`;

/** Why these entries cannot be used. @param {string[]} missing @returns {Note[]} */
export function whyMissing(missing) {
  const rare = missing.filter((typed) => findWord(typed) >= 0);
  const unknown = missing.filter((typed) => !rare.includes(typed));
  return [
    rare.length ? `${theseAre(rare)} too rare in ${newest.name}.` : "",
    ...unknown.slice(0, MOST_CORRECTED).map(withSuggestions),
  ];
}

/** @param {string} typed @returns {Note} */
function withSuggestions(typed) {
  const entries = [
    partsOf(typed).map(typedForm).join(", "),
    ...closeSpellings(typed).map(typedForm),
  ];
  const links = entries
    .filter(Boolean)
    .map((text) => ({ text, href: linkWithCorrection(typed, text) }));
  const why = `${quoted(typed.trim())} is not ${contents.knowsAll ? "in the model" : "on this page"}.`;
  return links.length ? [`${why} Did you mean `, ...withCommas(links), "?"] : why;
}

/** The answer when these entries leave nothing to compute. @param {string[]} missing @returns {Answer} */
export function cannotAnswer(missing) {
  const isRare = missing.every((typed) => findWord(typed) >= 0);
  const among = `not among this page’s ${counted(words.length)} ${noun}s`;
  return {
    heading: `${theseAre(missing)} ${isRare ? `too rare in ${newest.name}` : among}`,
    warnings: isRare ? [] : whyMissing(missing),
    scene: mapScene(),
  };
}

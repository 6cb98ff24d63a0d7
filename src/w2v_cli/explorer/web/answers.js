// What a view gives back, and what it says of words that it cannot use.

import { linkTo, linkWithCorrection } from "./address.js";
import { contents, counted, hasVector, held, models, newest, noun, titleOf } from "./data.js";
import { termsOf } from "./entries.js";
import { mapScene } from "./scenes.js";
import { closeSpellings, typedForm } from "./spelling.js";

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
const FORMS = contents.mergesForms ? " It has only a stem or one form of each word." : "";
export const inNewest = models.length > 1 ? ` This uses ${newest.name}.` : "";

/** @param {string} text */
export const quoted = (text) => `“${text.length > 160 ? `${text.slice(0, 160)}…` : text}”`;

/** @param {number[]} ids */
export const listed = (ids) => ids.map(titleOf).join(", ");

/** @param {Link[]} links @returns {(string | Link)[]} */
export const withCommas = (links) => links.flatMap((link, at) => (at ? [", ", link] : [link]));

/** @param {string[]} entries */
const theseAre = (entries) =>
  `${entries.map(quoted).join(", ")} ${entries.length > 1 ? "are" : "is"}`;

/** Its words that the last model lacks. @param {string} typed */
const lackingIn = (typed) =>
  termsOf(typed)
    .filter(({ id }) => !hasVector(id))
    .map(({ text }) => text);

/** Whether some period has all its words, but the last lacks one. @param {string} typed */
function isOfOtherPeriods(typed) {
  const ids = termsOf(typed).map(({ id }) => id);
  return !ids.includes(-1) && !ids.every(hasVector);
}

/** Why these entries cannot be used. @param {string[]} missing @returns {Note[]} */
export function whyMissing(missing) {
  return missing.slice(0, MOST_CORRECTED).map((typed) => {
    const terms = termsOf(typed);
    if (isOfOtherPeriods(typed)) {
      const links = terms.map(({ text }) => ({ text, href: linkTo({ word: text }) }));
      const why = `${theseAre(lackingIn(typed))} rare or absent in ${newest.name}.`;
      return [`${why} See each period’s neighbours of `, ...withCommas(links), "."];
    }
    const unknown = terms.find(({ id }) => id < 0)?.text;
    if (!unknown) return `${quoted(typed)} cancels out, or has too many ${noun}s.`;
    // An item's name has spaces of its own, so the whole entry may be one misspelt name.
    const wrong = contents.names && closeSpellings(typed).length ? typed.trim() : unknown;
    const links = closeSpellings(wrong)
      .map(typedForm)
      .map((text) => ({
        text,
        href: linkWithCorrection(
          typed,
          typed.replace(wrong, () => text),
        ),
      }));
    const why = `${quoted(wrong)} is not ${contents.knowsAll ? "in the model" : "on this page"}.${FORMS}`;
    return links.length ? [`${why} Did you mean `, ...withCommas(links), "?"] : why;
  });
}

/** The answer when these entries leave nothing to compute. @param {string[]} missing @returns {Answer} */
export function cannotAnswer(missing) {
  const lacking = missing.flatMap(lackingIn);
  const heading = missing.every(isOfOtherPeriods)
    ? `${theseAre(lacking)} rare or absent in ${newest.name}`
    : `${theseAre(contents.names ? missing : lacking)} not among this page’s ${counted(held)} ${noun}s`;
  return {
    heading: lacking.length ? heading : `${quoted(missing.join(", "))} has no answer`,
    warnings: whyMissing(missing),
    scene: mapScene(),
  };
}

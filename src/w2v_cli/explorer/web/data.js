// What Python put in the page. explore.py writes it. A word is known by its id: its place in `words`.

/**
 * @typedef {[source: number, left: string, match: string, right: string, period: number, more?: number]} Passage
 * @typedef {object} Contents
 * @property {string} title
 * @property {string} noun What the words are: word, document or item.
 * @property {number} total How many the last model has.
 * @property {string[]} words The most frequent first.
 * @property {string[] | null} names Items' descriptions, or how documents start.
 * @property {boolean} knowsAll Whether the models lack whatever the page does.
 * @property {boolean} mergesForms Whether the words are stems or lemmas.
 * @property {number} first The word that the page opens on.
 * @property {string} points
 * @property {string} vectors
 * @property {string} clusterOf
 * @property {{color: number, names: number[]}[]} clusters
 * @property {{name: string, counts: number[] | null, neighbours: string, scores: string, runs: number, agreement: string}[]} models
 * @property {{most: number[], all: string, pValues: string, compared: number, median: number, significant: number | null} | null} changes
 * @property {[form: string, id: number][]} forms How stems or lemmas were written.
 * @property {Passage[][] | null} passages
 * @property {string[]} sources Where the passages are from.
 */

/** @type {Contents} */
export const contents = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const { words, noun } = contents;
/** Any words after so many are sums, which the visitor has typed. */
export const held = words.length;

/** @param {string} base64 */
function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

export const mapPoints = new Float32Array(unpacked(contents.points));
/** By id, or −1 where the last model lacks the word. Words past its end are only for looking up. */
export const clusterOf = new Int16Array(unpacked(contents.clusterOf));
/** The ids of the words on the map. Only these are ever answers. */
export const mapped = [...clusterOf.keys()].filter((id) => clusterOf[id] >= 0);
/** The last model's, by id. */
const vectors = new Int16Array(unpacked(contents.vectors));
export const dim = vectors.length / words.length;
/** Stands for 1 in `vectors`. */
export const UNIT = 2 ** 15 - 1;

export const models = contents.models.map(({ name, counts, runs, ...packed }) => {
  const idsFromOne = new Uint16Array(unpacked(packed.neighbours));
  const scores = new Float32Array(unpacked(packed.scores));
  const percent = new Uint8Array(unpacked(packed.agreement));
  const each = idsFromOne.length / words.length;
  /** @param {number} id */
  const neighbours = (id) =>
    Array.from({ length: each }, (_, rank) => id * each + rank)
      .filter((at) => idsFromOne[at])
      .map((at) => ({ id: idsFromOne[at] - 1, score: scores[at], agreement: percent[at] / 100 }));
  return { name, counts, runs, neighbours };
});
export const newest = models[models.length - 1];

/** By id, and NaN for a word that was not compared. */
export const [changeOf, pValueOf] = [contents.changes?.all, contents.changes?.pValues].map(
  (packed) => new Float32Array(unpacked(packed ?? "")),
);

/** @type {Map<number, {vector: Int16Array, parts: number[]}>} */
const sums = new Map();

/** Gives a sum an id, so that it can stand wherever a word can.
 * @param {string} text @param {Float64Array} vector @param {number[]} parts */
export function idOfSum(text, vector, parts) {
  const [known, length] = [words.indexOf(text, held), Math.hypot(...vector)];
  const id = known < 0 ? words.push(text) - 1 : known;
  sums.set(id, { vector: Int16Array.from(vector, (x) => Math.round((UNIT * x) / length)), parts });
  return id;
}

/** @param {number} id */
export const vectorOf = (id) => sums.get(id)?.vector ?? vectors.subarray(id * dim, (id + 1) * dim);

/** The words that it is made of. @param {number} id */
export const partsOf = (id) => sums.get(id)?.parts ?? [id];

/** @param {number} id */
export const hasVector = (id) => id >= 0 && vectorOf(id).some(Boolean);

/** An item's name, or a numbered document's opening, or else the word. @param {number} id */
export function labelOf(id) {
  const isTelling = noun === "document" && !/(^|:)\d+$/.test(words[id]);
  return (!isTelling && contents.names?.[id]) || words[id];
}

/** With its id, if another has the same name. @param {number} id */
export function titleOf(id) {
  const [label, names] = [labelOf(id), contents.names ?? []];
  const isShared = label !== words[id] && names.indexOf(label) !== names.lastIndexOf(label);
  return isShared ? `${words[id]}: ${label}` : label;
}

/** @param {number} count */
export const counted = (count) => count.toLocaleString("en");

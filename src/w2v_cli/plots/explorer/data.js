// What Python put in the page. contents.py writes it. A word is known by its id: its place in `words`.

/**
 * @typedef {object} Contents
 * @property {string} title
 * @property {string} noun What the words are: word, document or item.
 * @property {string[]} words The most frequent first.
 * @property {number} first The word that the page opens on.
 * @property {string} mapped
 * @property {string} points
 * @property {string} vectors
 * @property {string} clusterOf
 * @property {{color: number, names: number[]}[]} clusters
 * @property {{name: string, counts: number[] | null, neighbours: string, scores: string, agreement: string | null}[]} models
 * @property {[id: number, change: number][]} changes
 * @property {[document: string, left: string, match: string, right: string][][] | null} passages
 */

/** @type {Contents} */
export const contents = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const words = contents.words;

/** @param {string} base64 */
function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

/** The words that the last model has. The arrays below have a row for each. */
export const mapped = new Int32Array(unpacked(contents.mapped));
export const mapPoints = new Float32Array(unpacked(contents.points));
export const clusterOf = new Int16Array(unpacked(contents.clusterOf));
export const vectors = new Int16Array(unpacked(contents.vectors));
export const dim = vectors.length / mapped.length;
/** Stands for 1 in `vectors`. */
export const UNIT = 2 ** 15 - 1;

/** By id, a word's row, or −1. */
export const rowOf = new Int32Array(words.length).fill(-1);
for (const [row, id] of mapped.entries()) rowOf[id] = row;

export const models = contents.models.map((model) => {
  const ids = new Int32Array(unpacked(model.neighbours));
  const scores = new Float32Array(unpacked(model.scores));
  const percent = model.agreement ? new Uint8Array(unpacked(model.agreement)) : null;
  const each = ids.length / words.length;
  /** @param {number} id */
  const neighbours = (id) =>
    Array.from({ length: each }, (_, rank) => id * each + rank)
      .filter((at) => ids[at] >= 0)
      .map((at) => ({ id: ids[at], score: scores[at], agreement: (percent?.[at] ?? 0) / 100 }));
  return { name: model.name, counts: model.counts, hasRuns: percent !== null, neighbours };
});

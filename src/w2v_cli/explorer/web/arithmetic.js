// Sums and cosines of the last model's unit vectors.

import { dim, mapped, UNIT, vectorOf } from "./data.js";

/** The vectors of `plus`, less those of `minus`. @param {number[]} plus @param {number[]} minus @param {boolean} asMeans */
export function sumOf(plus, minus = [], asMeans = false) {
  const sum = new Float64Array(dim);
  for (const [ids, sign] of /** @type {const} */ ([
    [plus, 1],
    [minus, -1],
  ])) {
    const weight = sign / UNIT / (asMeans ? ids.length : 1);
    for (const vector of ids.map(vectorOf))
      for (let at = 0; at < dim; at++) sum[at] += weight * vector[at];
  }
  return sum;
}

/** @param {Float64Array} a @param {Float64Array} b */
function dot(a, b) {
  return a.reduce((total, value, at) => total + value * b[at], 0);
}

/** Whether the words cancel out, so that only rounding is left. @param {Float64Array} vector */
export function isNothing(vector) {
  return dot(vector, vector) < 1e-9;
}

/** The part of `vector` that is at right angles to `other`. @param {Float64Array} vector @param {Float64Array} other */
export function squareTo(vector, other) {
  const share = isNothing(other) ? 0 : dot(vector, other) / dot(other, other);
  return vector.map((value, at) => value - share * other[at]);
}

/** Gives any word's cosine with a direction. @param {Float64Array} direction */
export function cosineWith(direction) {
  const length = isNothing(direction) ? Infinity : UNIT * Math.sqrt(dot(direction, direction));
  return (/** @type {number} */ id) => {
    const vector = vectorOf(id);
    let total = 0;
    for (let at = 0; at < dim; at++) total += vector[at] * direction[at];
    return total / length;
  };
}

/** The map's words with the highest cosines. @param {Float64Array} direction @param {number} count @param {number[]} but */
export function nearestTo(direction, count, but) {
  const cosine = cosineWith(direction);
  /** @type {{id: number, score: number}[]} */
  const found = [];
  for (const id of mapped) {
    const score = cosine(id);
    if (score <= found[count - 1]?.score || but.includes(id)) continue;
    found.push({ id, score });
    found.sort((one, other) => other.score - one.score).splice(count);
  }
  return found;
}

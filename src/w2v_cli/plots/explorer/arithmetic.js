// Sums and cosines of the last model's unit vectors.

import { dim, mapped, rowOf, UNIT, vectors } from "./data.js";

/** Σ weight × the word's vector. @param {[id: number, weight: number][]} terms */
export function weightedSum(terms) {
  const sum = new Float64Array(dim);
  for (const [id, weight] of terms) {
    for (let at = 0; at < dim; at++) sum[at] += (weight * vectors[rowOf[id] * dim + at]) / UNIT;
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

/** By row, each word's cosine with a direction. @param {Float64Array} direction */
export function cosinesWith(direction) {
  const cosines = new Float32Array(mapped.length);
  if (isNothing(direction)) return cosines;
  const length = UNIT * Math.sqrt(dot(direction, direction));
  for (let row = 0; row < cosines.length; row++) {
    let total = 0;
    for (let at = 0; at < dim; at++) total += vectors[row * dim + at] * direction[at];
    cosines[row] = total / length;
  }
  return cosines;
}

/** The ids that score highest. @param {Float32Array} scores by row @param {number} count @param {number[]} but */
export function highest(scores, count, but) {
  const rows = Array.from(scores.keys()).sort((one, other) => scores[other] - scores[one]);
  const ids = rows.slice(0, count + but.length).map((row) => mapped[row]);
  return ids.filter((id) => !but.includes(id)).slice(0, count);
}

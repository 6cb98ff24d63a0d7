// What the picture shows: the map, an analogy's arrows, or an axis.

import { clusterOf, contents, mapPoints, mapped, rowOf } from "./data.js";

/**
 * @typedef {object} Scene
 * @property {Float32Array} points By row, x and y. What is shown lies within ±0.5.
 * @property {number[]} rows Those that are drawn. The earlier ones are labelled first.
 * @property {number[]} marked Rows that stand out.
 * @property {[from: number, to: number][]} [lines]
 * @property {[from: number, to: number][]} [arrows]
 * @property {[left: string, right: string]} [ends] What the two sides mean.
 * @property {boolean} [stretches] It fills the frame, rather than keeping its shape.
 * @property {import("./camera.js").Shot} [shot] Where to look, if not at all of it.
 */

// Each cluster's name comes first. The very commonest words, such as "the", say little, and come last.
const commonest = contents.noun === "word" ? Math.floor(mapped.length / 100) : 0;
const byFrequency = Array.from(mapped.keys()).sort((one, other) => mapped[one] - mapped[other]);
const labelOrder = [
  ...new Set([
    ...contents.clusters.map((cluster) => rowOf[cluster.names[0]]),
    ...byFrequency.slice(commonest),
    ...byFrequency,
  ]),
];
const WORDS_IN_A_CLOSE_VIEW = 150;

/** @param {number[]} ids */
const rowsOf = (ids) => ids.map((id) => rowOf[id]).filter((row) => row >= 0);

/** The map. @param {number[]} marked @returns {Scene} */
export function mapScene(marked) {
  return { points: mapPoints, rows: labelOrder, marked: rowsOf(marked) };
}

/** The map, with lines from a word to its neighbours. @param {number} id @param {number[]} neighbours @returns {Scene} */
export function wordScene(id, neighbours) {
  const row = rowOf[id];
  if (row < 0) return mapScene(neighbours);
  const zoom = Math.max(1, Math.sqrt(mapped.length / WORDS_IN_A_CLOSE_VIEW));
  return {
    ...mapScene([id, ...neighbours]),
    lines: rowsOf(neighbours).map((other) => [row, other]),
    shot: zoom > 1.5 ? { x: mapPoints[2 * row], y: mapPoints[2 * row + 1], zoom } : undefined,
  };
}

/**
 * Words by two scores, scaled so that all that are drawn fit.
 * @param {Float32Array} across @param {Float32Array} up @param {number[]} marked @param {boolean} withAll
 * @returns {Scene}
 */
export function planeScene(across, up, marked, withAll) {
  const rows = withAll ? labelOrder : rowsOf(marked);
  const points = new Float32Array(mapPoints.length);
  for (const [axis, scores] of [across, up].entries()) {
    const low = rows.reduce((least, row) => Math.min(least, scores[row]), Infinity);
    const high = rows.reduce((most, row) => Math.max(most, scores[row]), -Infinity);
    for (const row of rows) {
      points[2 * row + axis] = (0.8 * (scores[row] - (low + high) / 2)) / (high - low || 1);
    }
  }
  return { points, rows, marked: rowsOf(marked), stretches: true };
}

/** The name of the CSS variable that holds a cluster's colour. @param {number} cluster */
export const colorOfCluster = (cluster) => `--cluster-${contents.clusters[cluster].color}`;

/** @param {number} row */
export const colorOfRow = (row) => colorOfCluster(clusterOf[row]);

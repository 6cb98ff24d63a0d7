// What the picture shows: the map, a word's neighbourhood, an analogy's arrows, or an axis.

import { cosineWith, sumOf } from "./arithmetic.js";
import { clusterOf, contents, mapPoints, mapped, models, newest, noun, words } from "./data.js";

/**
 * @typedef {object} Scene
 * @property {"map" | "rings" | "plane" | "axis"} kind
 * @property {string} caption How to read it.
 * @property {Float32Array} points By id, x and y. What is shown lies within ±0.5.
 * @property {number[]} marked Ids that always get a label.
 * @property {number[]} asked Those of them that the visitor named.
 * @property {number[]} [others] Ids that are labelled where there is room, the earlier first.
 * @property {number} [mostNamed] Only so many of them are, from the first.
 * @property {number[]} [dimmed] Ids that are only a background.
 * @property {string} [period] The model that it shows, if not the last.
 * @property {{at: number, text: string}[]} [ticks] Radii, or places on the axis.
 * @property {[from: number, to: number][]} [arrows]
 * @property {[left: string, right: string]} [ends] What the two sides mean.
 * @property {number} [rows] It is made tall enough for so many, and scrolls instead of zooming.
 * @property {string} [hub] What the centre is, where no word stands there.
 * @property {import("./camera.js").Shot} [shot] Where to look, if not at all of it.
 */

// Each cluster's name comes first. The very commonest words, such as "the", say little, and come last.
const commonest = noun === "word" ? Math.floor(mapped.length / 100) : 0;
const labelOrder = [
  ...new Set([
    ...contents.clusters.map(({ names }) => names[0]),
    ...mapped.slice(commonest),
    ...mapped,
  ]),
];
const MOST_FITTED_ZOOM = 1000;
const FLAT = "A flat map cannot keep every distance.";

/** @param {number[]} marked @param {number[]} asked @returns {Scene} */
export function mapScene(marked = [], asked = []) {
  const count = contents.clusters.length;
  const shared = count > 7 ? `, and the ${count} clusters share seven colours` : "";
  return {
    kind: "map",
    caption: `Each dot is one ${noun}. A patch of one colour is a cluster of related ${noun}s${shared}. ${FLAT}`,
    points: mapPoints,
    marked: [...asked, ...marked].filter((id) => clusterOf[id] >= 0),
    asked,
    others: labelOrder,
  };
}

/** The map, with only these lit up. The first are named. @param {number[]} members @returns {Scene} */
export function litScene(members) {
  if (!members.length) return mapScene();
  return {
    ...mapScene(members.slice(0, members.length > 12 ? 6 : 12)),
    caption: `These ${noun}s stand out, and the grey dots are all the others.`,
    others: members,
    mostNamed: Math.max(12, members.length / 2),
    dimmed: mapped,
    shot: shotOf(members.length > 12 ? members.slice(0, members.length / 2) : members, 6),
  };
}

/** As close as shows them on the map. Past the first `sure`, a few strays may be left outside.
 * @param {number[]} ids @param {number} sure */
export function shotOf(ids, sure) {
  const [xs, ys] = [0, 1].map((axis) => {
    const all = ids.map((id) => mapPoints[2 * id + axis]);
    const strays = Math.floor(ids.length / 25);
    const inner = [...all].sort((a, b) => a - b).slice(strays, all.length - strays);
    return rangeOf([...all.slice(0, sure), ...inner]);
  });
  const zoom = Math.min(MOST_FITTED_ZOOM, 0.6 / Math.max(xs.span, ys.span));
  return zoom > 1.2 ? { x: xs.middle, y: ys.middle, zoom } : undefined;
}

/** Each neighbour stands as far from the centre as its score says.
 * @param {number | string} centre An id, or the name of a sum.
 * @param {{id: number, score: number}[]} neighbours @returns {Scene} */
export function ringScene(centre, neighbours) {
  const lowest = Math.min(0.99, ...neighbours.map(({ score }) => score));
  // Even a score of 1 stands clear of the centre's dot.
  const radius = (/** @type {number} */ score) =>
    0.5 * (0.15 + (0.85 * (1 - score)) / (1 - lowest));
  const points = new Float32Array(2 * words.length);
  for (const [place, { id, score }] of alikeSideBySide(neighbours).entries()) {
    const angle = (2 * Math.PI * (place + 0.25)) / neighbours.length; // none on the centre's row
    points.set([radius(score) * Math.sin(angle), radius(score) * Math.cos(angle)], 2 * id);
  }
  const asked = typeof centre === "number" ? [centre] : [];
  return {
    kind: "rings",
    caption: "The nearer to the centre, the more alike. The rings show the score.",
    points,
    marked: [...asked, ...neighbours.map(({ id }) => id)],
    asked,
    hub: typeof centre === "string" ? centre : undefined,
    ticks: roundNumbers(lowest, 0.999, 4).map(({ value, text }) => ({ at: radius(value), text })),
  };
}

/** From the first, always on to the nearest that is left. @template {{id: number}} Each @param {Each[]} given */
function alikeSideBySide(given) {
  const [chain, left] = [given.slice(0, 1), given.slice(1)];
  while (left.length) {
    const cosine = cosineWith(sumOf([chain[chain.length - 1].id]));
    left.sort((one, other) => cosine(other.id) - cosine(one.id));
    chain.push(...left.splice(0, 1));
  }
  return chain;
}

/** Words by two scores, each scaled to fill the frame.
 * @param {((id: number) => number)[]} scores @param {number[]} marked */
export function planePoints(scores, marked) {
  const points = new Float32Array(2 * words.length);
  for (const [axis, score] of scores.entries()) {
    const { middle, span } = rangeOf(marked.map(score));
    for (const id of marked) points[2 * id + axis] = (score(id) - middle) / (span || 1);
  }
  return points;
}

const MOST_ROWS = 150; // a canvas can be only so tall

/** A row for each word, so that no label is pushed away from its position.
 * @param {(id: number) => number} position @param {number[]} poles @param {number[]} placed
 * @param {[string, string]} ends @returns {Scene} */
export function axisScene(position, poles, placed, ends) {
  const all = [...new Set([...poles, ...placed])];
  const marked = all.slice(0, MOST_ROWS).sort((a, b) => position(a) - position(b));
  const cut =
    all.length > MOST_ROWS ? ` Only the first ${MOST_ROWS} that you named are drawn.` : "";
  const reach = 1.05 * Math.max(0.01, ...marked.map((id) => Math.abs(position(id))));
  const points = new Float32Array(2 * words.length);
  for (const [row, id] of marked.entries()) {
    points.set([position(id) / reach / 2, 0.5 - (row + 0.5) / marked.length], 2 * id);
  }
  const ticks = roundNumbers(-reach, reach, 6);
  return {
    kind: "axis",
    caption: `Each ${noun} has a row, and its dot shows its position. At 0, it leans toward neither end.${cut}`,
    points,
    marked,
    asked: poles,
    ends,
    rows: marked.length,
    ticks: ticks.map(({ value, text }) => ({ at: value / reach / 2, text })),
  };
}

/** @param {number[]} values */
function rangeOf(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: (low + high) / 2, span: high - low };
}

/** Up to about `most` multiples of 1, 2 or 5. @param {number} low @param {number} high @param {number} most */
function roundNumbers(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * ([1, 2, 5].find((each) => each * power * most >= high - low) ?? 10);
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step)];
  return Array.from({ length: last - first + 1 }, (_, n) => {
    const value = Number(((first + n) * step).toPrecision(6));
    return { value, text: String(value).replace("-", "−") };
  });
}

/** Which model a scene shows, where there is a choice. @param {Scene} scene */
export const periodOf = (scene) => (models.length > 1 ? (scene.period ?? newest.name) : "");

const clusterColors = contents.clusters.map(({ color }) => `--cluster-${color}`);

/** The name of the CSS variable that holds a cluster's colour. @param {number} cluster */
export const colorOfCluster = (cluster) => clusterColors[cluster];

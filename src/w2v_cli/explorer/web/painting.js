// Painting a layout, on the screen or for a file.

import { clusterOf } from "./data.js";
import { nearestIn, shortened, TAG } from "./labels.js";
import { AXIS_MARGINS, FONT, MANY_DOTS } from "./layout.js";
import { colorOfCluster, periodOf } from "./scenes.js";

/** @typedef {import("./layout.js").Layout} Layout */

const theme = new Map();

/** The value of a CSS variable, which follows light and dark. @param {string} name */
export function themed(name) {
  if (!theme.has(name)) theme.set(name, getComputedStyle(document.body).getPropertyValue(name));
  return theme.get(name);
}

/** What is lit up has one bright colour, since its cluster's may be grey.
 * @param {import("./scenes.js").Scene} scene @param {number} id */
const colorOfDot = (scene, id) => (scene.dimmed ? "--cluster-1" : colorOfCluster(clusterOf[id]));

/** @param {CanvasRenderingContext2D} pen @param {Layout} layout */
export function paint(pen, layout) {
  const { scene, width, height } = layout;
  theme.clear();
  pen.fillStyle = themed("--paper");
  pen.fillRect(0, 0, width, height);
  if (scene.kind === "rings") paintRings(pen, layout);
  if (scene.kind === "axis") paintScale(pen, layout);
  paintDots(pen, layout, layout.dimmed, () => "--rule");
  paintDots(pen, layout, layout.others, (id) => colorOfDot(scene, id));
  [pen.strokeStyle, pen.lineWidth] = [themed("--accent"), 2];
  for (const ends of scene.arrows ?? [])
    paintArrow(
      pen,
      ends.flatMap((id) => [layout.x(id), layout.y(id)]),
    );
  paintLabels(pen, layout);
  if (scene.hub) write(pen, shortened(scene.hub, layout.letters, false), layout.origin, "center");
  if (periodOf(scene))
    write(pen, shortened(periodOf(scene), layout.letters, true), [8, height - 12], "left");
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number[]} at @param {CanvasTextAlign} align */
function write(pen, text, [x, y], align, isFaint = false) {
  [pen.font, pen.textAlign] = [isFaint ? FONT : `bold ${FONT}`, align];
  pen.fillStyle = themed(isFaint ? "--faint" : "--accent");
  pen.fillText(text, x, y + 4.5);
}

/** @param {CanvasRenderingContext2D} pen @param {number[]} from @param {number[]} to */
function paintLine(pen, [x0, y0], [x1, y1]) {
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} radius */
function paintDisc(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** It stops short of the tags at its ends. @param {CanvasRenderingContext2D} pen @param {number[]} ends */
function paintArrow(pen, [x0, y0, x1, y1]) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const [x, y] = [x1 - 11 * Math.cos(angle), y1 - 11 * Math.sin(angle)];
  paintLine(pen, [x0, y0], [x, y]);
  for (const turn of [-0.4, 0.4]) {
    paintLine(pen, [x, y], [x - 14 * Math.cos(angle + turn), y - 14 * Math.sin(angle + turn)]);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Layout} layout */
function paintRings(pen, { scene, origin: [x, y], scale }) {
  [pen.strokeStyle, pen.lineWidth] = [themed("--rule"), 1];
  for (const { at, text } of scene.ticks ?? []) {
    pen.beginPath();
    pen.arc(x, y, at * scale[0], 0, 2 * Math.PI);
    pen.stroke();
    write(pen, text, [x - at * scale[0] + 3, y], "left", true);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Layout} layout */
function paintScale(pen, { scene, origin, scale, width, height, letters }) {
  const [top, bottom] = [AXIS_MARGINS.top - 6, height - AXIS_MARGINS.bottom + 6];
  pen.lineWidth = 1;
  for (const { at, text } of scene.ticks ?? []) {
    const x = origin[0] + at * scale[0];
    pen.strokeStyle = themed(at ? "--rule" : "--faint");
    paintLine(pen, [x, top], [x, bottom]);
    for (const y of [top - 10, bottom + 10]) write(pen, text, [x, y], "center", true);
  }
  const [left, right] = (scene.ends ?? []).map((name) => shortened(name, letters - 2, false));
  write(pen, `← ${left}`, [8, 14], "left");
  write(pen, `${right} →`, [width - 8, 14], "right");
}

/** Thousands are drawn as squares, which is quicker and looks the same.
 * @param {CanvasRenderingContext2D} pen @param {Layout} layout @param {number[]} ids @param {(id: number) => string} colorOf */
function paintDots(pen, layout, ids, colorOf) {
  const colors = ids.map(colorOf);
  const areSmall = ids.length > MANY_DOTS;
  pen.globalAlpha = 0.75;
  for (const color of new Set(colors)) {
    pen.fillStyle = themed(color);
    for (const [at, id] of ids.entries()) {
      if (colors[at] !== color) continue;
      if (areSmall) pen.fillRect(layout.x(id) - 1.25, layout.y(id) - 1.25, 2.5, 2.5);
      else paintDisc(pen, layout.x(id), layout.y(id), 2.5);
    }
  }
  pen.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} pen @param {Layout} layout */
function paintLabels(pen, layout) {
  const { scene, labels, marked } = layout;
  const [paper, ink, faint, rule, accent] = ["paper", "ink", "faint", "rule", "accent"].map(
    (name) => themed(`--${name}`),
  );
  const inkOf = (/** @type {number} */ id) => (scene.asked.includes(id) ? accent : ink);
  [pen.lineWidth, pen.textAlign] = [1, "left"];
  for (const { id, lines, start, left, top, right, bottom, x, y } of labels) {
    const isMarked = marked.includes(id);
    [pen.fillStyle, pen.strokeStyle] = [paper, isMarked ? inkOf(id) : rule];
    pen.beginPath();
    pen.roundRect(left, top, right - left, bottom - top, 5);
    pen.fill();
    pen.stroke();
    pen.font = isMarked ? `bold ${FONT}` : FONT;
    pen.fillStyle = isMarked ? inkOf(id) : marked.length > 1 ? faint : ink;
    for (const [n, line] of lines.entries()) pen.fillText(line, start, top + 13.5 + n * TAG.line);
    if (isMarked) continue;
    pen.fillStyle = themed(colorOfDot(scene, id));
    paintDisc(pen, x, y, 3.5);
  }
  for (const label of labels.filter(({ isApart }) => isApart)) {
    pen.strokeStyle = inkOf(label.id);
    paintLine(pen, [label.x, label.y], nearestIn(label, label.x, label.y));
  }
  for (const id of marked) {
    pen.fillStyle = inkOf(id);
    paintDisc(pen, layout.x(id), layout.y(id), 4);
  }
}

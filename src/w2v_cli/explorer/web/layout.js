// Where a scene's dots and labels stand, in pixels, and which word is under the pointer.

import { labelOf, words } from "./data.js";
import { brokenUp, nearestIn, Room, shortened, TAG } from "./labels.js";
import { periodOf } from "./scenes.js";

export const FONT = "13px system-ui, sans-serif";
export const AXIS_MARGINS = { left: 24, top: 52, bottom: 46 };
export const MANY_DOTS = 1500;
const [MOST_TRIES, MOST_TO_RETRY] = [8, 14];

/** In pixels. @param {import("./scenes.js").Scene} scene */
export const leastHeightOf = ({ rows = 0 }) =>
  AXIS_MARGINS.top + rows * (TAG.height + 2) + AXIS_MARGINS.bottom;

/** @type {Map<string, number>} */
const textWidths = new Map();

export class Layout {
  /** @type {import("./labels.js").Label[]} */
  labels = [];

  /**
   * @param {import("./scenes.js").Scene} scene @param {import("./camera.js").Shot} shot
   * @param {CanvasRenderingContext2D} pen It measures text. @param {number} width @param {number} height
   */
  constructor(scene, shot, pen, width, height) {
    this.scene = scene;
    this.pen = pen;
    this.width = width;
    this.height = height;
    this.letters = Math.max(14, Math.min(32, Math.floor(width / 19)));
    const { unit, shift } = this.#frame();
    /** Pixels across and up for one unit of the scene, at zoom 1. */
    this.unit = unit;
    this.scale = unit.map((each) => each * shot.zoom);
    this.origin = [
      width / 2 + (shift[0] - shot.x * unit[0]) * shot.zoom,
      height / 2 + (shift[1] + shot.y * unit[1]) * shot.zoom,
    ];
    const isSeen = (/** @type {number} */ id) =>
      this.x(id) >= 0 && this.x(id) < width && this.y(id) >= 0 && this.y(id) < height;
    this.marked = scene.marked.filter(isSeen);
    this.others = (scene.others ?? []).filter(isSeen);
    this.dimmed = (scene.dimmed ?? []).filter(isSeen);
    this.#placeLabels();
  }

  /** @param {number} id */
  x(id) {
    return this.origin[0] + this.scene.points[2 * id] * this.scale[0];
  }

  /** @param {number} id */
  y(id) {
    return this.origin[1] - this.scene.points[2 * id + 1] * this.scale[1];
  }

  /** A marked dot that is there, or else a label, or else a dot that is close. @param {number} x @param {number} y */
  idAt(x, y) {
    const label = this.labels.find((box) => {
      const [left, top] = nearestIn(box, x, y);
      return Math.hypot(left - x, top - y) < 1;
    });
    const all = [...this.marked, ...this.others, ...this.dimmed];
    return this.#near(this.marked, x, y)[0] ?? label?.id ?? this.#near(all, x, y, 14)[0];
  }

  /** The marked dots there, if they are too close to tell apart. @param {number} x @param {number} y */
  stackAt(x, y) {
    const close = this.#near(this.marked, x, y);
    return this.scene.kind === "map" && close.length > 1 ? close : [];
  }

  /** The nearest first. @param {number[]} ids @param {number} x @param {number} y */
  #near(ids, x, y, reach = 6) {
    const distance = (/** @type {number} */ id) => Math.hypot(this.x(id) - x, this.y(id) - y);
    return ids.filter((id) => distance(id) < reach).sort((a, b) => distance(a) - distance(b));
  }

  /** @param {string} text */
  widthOf(text, weight = "") {
    if (!textWidths.has(weight + text)) {
      this.pen.font = `${weight} ${FONT}`;
      textWidths.set(weight + text, this.pen.measureText(text).width);
    }
    return textWidths.get(weight + text) ?? 0;
  }

  /** Names get two lines where they must be shown, but on an axis each has only its row. @param {number} id */
  #measured(id, isMarked = true) {
    const [text, isNamed] = [labelOf(id), labelOf(id) !== words[id]];
    const lines =
      isNamed && isMarked && this.scene.kind !== "axis"
        ? brokenUp(text, Math.max(14, Math.round(0.6 * this.letters)))
        : [shortened(text, this.letters, !isNamed)];
    const widths = lines.map((line) => this.widthOf(line, isMarked ? "bold" : ""));
    return { lines, width: Math.max(...widths) };
  }

  /** @param {number} id */
  #wanted(id, isMarked = true) {
    return { id, ...this.#measured(id, isMarked), x: this.x(id), y: this.y(id) };
  }

  /** The size of the scene's unit square, and how far it is from the middle of the picture. */
  #frame() {
    const { scene, width, height } = this;
    const side = Math.min(width, height);
    if (scene.kind === "map") {
      const unit = [width, height].map((length) => 0.94 * Math.min(length, 1.5 * side));
      return { unit, shift: [0, 0] };
    }
    if (scene.kind === "plane") return { unit: [0.7 * width, 0.8 * height], shift: [0, 0] };
    if (scene.kind === "rings") {
      const widest = Math.max(0, ...scene.marked.map((id) => this.#measured(id).width));
      const diameter = Math.min(Math.max(0.72 * width, width - 2 * widest - 50), 0.84 * height);
      return { unit: [diameter, diameter], shift: [0, 0] };
    }
    // Labels stand to the right of their dots, so the axis stops short of that edge.
    const { left, top, bottom } = AXIS_MARGINS;
    const spans = scene.marked.map((id) => {
      const room = width - left - this.#measured(id).width - TAG.forDot - 2 * TAG.margin;
      return room / (scene.points[2 * id] + 0.5);
    });
    const across = Math.max(0.3 * width, Math.min(width - 2 * left, ...spans));
    return {
      unit: [across, height - top - bottom],
      shift: [left + across / 2 - width / 2, (top - bottom) / 2],
    };
  }

  /** With no labels yet, but with the marked dots and all other writing kept clear. */
  #emptyRoom() {
    const { scene, width, height, origin } = this;
    const room = new Room(width, height);
    if (periodOf(scene)) {
      const right = this.widthOf(shortened(periodOf(scene), this.letters, true), "bold") + 16;
      room.reserve({ left: 0, top: height - 24, right, bottom: height });
    }
    if (scene.kind === "axis") {
      room.reserve({ left: 0, top: 0, right: width, bottom: AXIS_MARGINS.top - 10 });
      room.reserve({
        left: 0,
        top: height - AXIS_MARGINS.bottom + 10,
        right: width,
        bottom: height,
      });
    }
    if (scene.hub) {
      const reach = this.widthOf(shortened(scene.hub, this.letters, false), "bold") / 2 + 4;
      const [x, y] = origin;
      room.reserve({ left: x - reach, top: y - 10, right: x + reach, bottom: y + 10 });
    }
    for (const [from, to] of scene.arrows ?? []) {
      const angle = Math.atan2(this.y(to) - this.y(from), this.x(to) - this.x(from));
      room.reserveDot(-1, this.x(to) - 21 * Math.cos(angle), this.y(to) - 21 * Math.sin(angle));
    }
    for (const id of this.marked) room.reserveDot(id, this.x(id), this.y(id));
    return room;
  }

  /** Tags that hold their dots come first, but for the `pressing` ones. @param {number[]} pressing */
  #markedLabels(pressing) {
    const [room, { kind }] = [this.#emptyRoom(), this.scene];
    const [labels, waiting] = /** @type {[import("./labels.js").Label[], number[]]} */ ([[], []]);
    for (const id of new Set([...pressing, ...this.marked])) {
      const wanted = this.#wanted(id);
      const facesLeft = kind === "rings" && wanted.x < this.origin[0] - 1;
      const held = room.attach(wanted, kind === "axis" ? [1] : facesLeft ? [-1, 1] : [1, -1], 1);
      const label = held ?? (pressing.includes(id) ? room.setApart(wanted) : undefined);
      if (label) labels.push(label);
      else waiting.push(id);
    }
    labels.push(...waiting.flatMap((id) => room.setApart(this.#wanted(id)) ?? []));
    const faults = this.marked.map((id) => {
      const label = labels.find((each) => each.id === id);
      return label ? (label.crossings ?? 0) : 1000;
    });
    const worst = this.marked[faults.indexOf(Math.max(...faults))];
    return { room, labels, worst, faults: faults.reduce((total, each) => total + each, 0) };
  }

  /** If a label is left out, or its line crosses another, it chooses earlier in the next try. */
  #placeLabels() {
    const tries = [this.#markedLabels([])];
    const mayRetry = this.scene.kind !== "map" && this.marked.length <= MOST_TO_RETRY;
    while (mayRetry && tries.length < MOST_TRIES && tries[0].faults) {
      tries.unshift(this.#markedLabels(tries.map(({ worst }) => worst)));
    }
    const { room, labels } = tries.sort((one, other) => one.faults - other.faults)[0];
    this.labels = labels;
    const margin = this.others.length > MANY_DOTS ? 26 : 6; // or the labels would hide the dots
    const unnamed = new Set(this.scene.others?.slice(this.scene.mostNamed ?? Infinity));
    for (const id of this.others) {
      if (unnamed.has(id)) break;
      if (room.isCrowded(id, this.x(id), this.y(id)) || this.marked.includes(id)) continue;
      const label = room.attach(this.#wanted(id, false), [1, -1], margin);
      if (label) this.labels.push(label);
    }
  }
}

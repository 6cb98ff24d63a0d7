// Drawing a scene on the canvas.

import { Camera, WHOLE } from "./camera.js";
import { mapped, words } from "./data.js";
import { LABEL_HEIGHT, Room, shortened } from "./labels.js";
import { colorOfRow, mapScene } from "./scenes.js";

const FONT = "13px system-ui, sans-serif";
const ZOOM_BUTTONS = { width: 60, height: 135 };

export class Picture {
  scene = mapScene([]);
  /** By row, x and y in pixels. */
  #pixels = new Float32Array(2 * mapped.length);
  #widths = new Float32Array(mapped.length);
  #colors = Array.from(mapped, (_, row) => colorOfRow(row));
  /** @type {number[]} */
  #visible = [];
  /** @type {(import("./labels.js").Box & {row: number})[]} */
  #labels = [];
  #isDue = false;

  /** @param {HTMLCanvasElement} canvas @param {(id: number) => void} onPick @param {() => void} onMove */
  constructor(canvas, onPick, onMove) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    const moved = () => {
      this.drawSoon();
      onMove();
    };
    this.camera = new Camera(canvas, moved, (x, y) => {
      const row = this.#rowAt(x, y);
      if (row !== undefined) onPick(mapped[row]);
    });
    canvas.addEventListener("pointermove", ({ offsetX, offsetY, buttons }) => {
      const row = buttons ? undefined : this.#rowAt(offsetX, offsetY);
      canvas.style.cursor = row === undefined ? "" : "pointer";
      canvas.title = row === undefined ? "" : words[mapped[row]];
    });
    new ResizeObserver(() => this.draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  /** @param {import("./scenes.js").Scene} scene @param {import("./camera.js").Shot} [shot] */
  show(scene, shot) {
    this.scene = scene;
    this.camera.place(shot ?? scene.shot ?? WHOLE);
    this.draw();
  }

  drawSoon() {
    if (!this.#isDue) requestAnimationFrame(() => this.draw());
    this.#isDue = true;
  }

  draw() {
    const { canvas, pen } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const sharpness = Math.min(devicePixelRatio, 2);
    const [across, down] = [width, height].map((length) => Math.round(length * sharpness));
    if (canvas.width !== across || canvas.height !== down)
      [canvas.width, canvas.height] = [across, down];
    this.#isDue = false;
    const style = getComputedStyle(canvas);
    const color = (/** @type {string} */ name) => style.getPropertyValue(name);
    pen.setTransform(sharpness, 0, 0, sharpness, 0, 0);
    pen.fillStyle = color("--paper");
    pen.fillRect(0, 0, width, height);
    this.#project(width, height);
    this.#drawDots(color);
    pen.strokeStyle = color("--faint");
    pen.lineWidth = 0.7;
    for (const [from, to] of this.scene.lines ?? []) this.#drawLine(from, to, 0);
    pen.strokeStyle = color("--accent");
    pen.lineWidth = 2;
    for (const [from, to] of this.scene.arrows ?? []) this.#drawLine(from, to, 14);
    this.#drawLabels(new Room(width, height), color);
  }

  /** @param {number} width @param {number} height */
  #project(width, height) {
    const { points, rows, stretches } = this.scene;
    const side = 0.94 * Math.min(width, height);
    const unit = stretches
      ? [width - ZOOM_BUTTONS.width, height]
      : [Math.min(0.94 * width, 1.5 * side), Math.min(0.94 * height, 1.5 * side)];
    const { x, y, zoom } = this.camera.shot;
    this.camera.unit = unit;
    this.#visible = rows.filter((row) => {
      const left = width / 2 + (points[2 * row] - x) * unit[0] * zoom;
      const top = height / 2 - (points[2 * row + 1] - y) * unit[1] * zoom;
      this.#pixels[2 * row] = left;
      this.#pixels[2 * row + 1] = top;
      return left >= 0 && left < width && top >= 0 && top < height;
    });
  }

  /** @param {number} row */
  #pixelOf(row) {
    return [this.#pixels[2 * row], this.#pixels[2 * row + 1]];
  }

  /** Thousands are drawn as squares, which is quicker and looks the same. @param {(name: string) => string} color */
  #drawDots(color) {
    const { pen } = this;
    const areMany = this.#visible.length > 1500;
    pen.globalAlpha = 0.7;
    for (const name of new Set(this.#colors)) {
      pen.fillStyle = color(name);
      for (const row of this.#visible) {
        if (this.#colors[row] !== name) continue;
        if (areMany)
          pen.fillRect(this.#pixels[2 * row] - 1.25, this.#pixels[2 * row + 1] - 1.25, 2.5, 2.5);
        else this.#drawDisc(row, 3);
      }
    }
    pen.globalAlpha = 1;
    for (const row of this.scene.marked) {
      pen.fillStyle = color("--ink");
      this.#drawDisc(row, 5.5);
      pen.fillStyle = color(this.#colors[row]);
      this.#drawDisc(row, 4);
    }
  }

  /** @param {number} row @param {number} radius */
  #drawDisc(row, radius) {
    this.pen.beginPath();
    this.pen.arc(this.#pixels[2 * row], this.#pixels[2 * row + 1], radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** @param {number} from @param {number} to @param {number} head The length of an arrow's barbs. */
  #drawLine(from, to, head) {
    const [[x0, y0], [x1, y1]] = [this.#pixelOf(from), this.#pixelOf(to)];
    const angle = Math.atan2(y1 - y0, x1 - x0);
    const [x, y] = [x1 - 7 * Math.cos(angle), y1 - 7 * Math.sin(angle)];
    this.pen.beginPath();
    this.pen.moveTo(x0 + 7 * Math.cos(angle), y0 + 7 * Math.sin(angle));
    this.pen.lineTo(x, y);
    for (const turn of [-0.4, 0.4]) {
      this.pen.moveTo(x, y);
      this.pen.lineTo(x - head * Math.cos(angle + turn), y - head * Math.sin(angle + turn));
    }
    this.pen.stroke();
  }

  /** @param {Room} room @param {(name: string) => string} color */
  #drawLabels(room, color) {
    const { pen, scene } = this;
    const paper = color("--paper");
    /** @param {string} text @param {import("./labels.js").Box} box @param {string} ink */
    const write = (text, { left, top, width }, ink) => {
      [pen.fillStyle, pen.globalAlpha] = [paper, 0.7];
      pen.fillRect(left - 1, top + 1, width + 2, LABEL_HEIGHT - 2);
      [pen.fillStyle, pen.globalAlpha] = [ink, 1];
      pen.fillText(text, left, top + 12);
    };
    const [ink, faint, accent] = ["--ink", "--faint", "--accent"].map(color);
    this.#labels = [];
    room.reserve(room.width - ZOOM_BUTTONS.width, 0, room.width, ZOOM_BUTTONS.height);
    pen.font = `bold ${FONT}`;
    for (const [side, name] of (scene.ends ?? []).entries()) {
      const text = side ? `${shortened(name)} →` : `← ${shortened(name)}`;
      const { width } = pen.measureText(text);
      const box = { left: side ? room.width - width - 12 : 12, top: room.height - 26, width };
      if (room.claim(box, 8)) write(text, box, accent);
    }
    for (const [from, to] of scene.arrows ?? []) {
      room.reserveLine(this.#pixelOf(from), this.#pixelOf(to));
    }
    const marked = scene.marked.filter((row) => this.#visible.includes(row));
    for (const [x, y] of marked.map((row) => this.#pixelOf(row)))
      room.reserve(x - 4, y - 4, x + 4, y + 4);
    for (const row of marked) {
      const [text, [x, y]] = [shortened(words[mapped[row]]), this.#pixelOf(row)];
      const box = room.claimNear(x, y, pen.measureText(text).width);
      if (!box) continue;
      write(text, box, row === scene.marked[0] && !scene.ends ? accent : ink);
      this.#labels.push({ ...box, row });
    }
    pen.font = FONT;
    const margin = this.#visible.length > 1500 ? 22 : 6; // or the labels would hide the dots
    for (const row of this.#visible) {
      const [x, y] = [this.#pixels[2 * row] + 5, this.#pixels[2 * row + 1]];
      if (room.isTaken(x, y) || marked.includes(row)) continue;
      this.#widths[row] ||= pen.measureText(shortened(words[mapped[row]])).width;
      const box = { left: x, top: y - LABEL_HEIGHT / 2, width: this.#widths[row], row };
      if (!room.claim(box, margin)) {
        box.left -= box.width + 10; // the dot's other side
        if (!room.claim(box, margin)) continue;
      }
      write(shortened(words[mapped[row]]), box, marked.length > 1 ? faint : ink);
      this.#labels.push(box);
    }
  }

  /** The word whose label is there, or else the nearest dot that is close. @param {number} x @param {number} y */
  #rowAt(x, y) {
    const label = this.#labels.find(
      ({ left, top, width }) =>
        x >= left && x <= left + width && y >= top && y <= top + LABEL_HEIGHT,
    );
    if (label) return label.row;
    const distance = (/** @type {number} */ row) =>
      Math.hypot(this.#pixels[2 * row] - x, this.#pixels[2 * row + 1] - y);
    return this.#visible
      .filter((row) => distance(row) < 14)
      .sort((one, other) => distance(one) - distance(other))[0];
  }
}

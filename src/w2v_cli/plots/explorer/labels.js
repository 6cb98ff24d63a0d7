// Fitting labels in: long ones are cut, and each seeks room on a coarse grid of free and taken cells.

const CELL = 4;
const [KEPT_START, KEPT_END] = [13, 18];
export const LABEL_HEIGHT = 16;

/** @typedef {{left: number, top: number, width: number}} Box */

/** The middle goes, since names of files often differ only at the end. @param {string} text */
export function shortened(text) {
  const letters = Array.from(text);
  if (letters.length <= KEPT_START + 1 + KEPT_END) return text;
  return [...letters.slice(0, KEPT_START), "…", ...letters.slice(-KEPT_END)].join("");
}

export class Room {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.columns = Math.ceil(width / CELL) + 1;
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
  }

  /** A quick test, before a label is measured. @param {number} x @param {number} y */
  isTaken(x, y) {
    return this.taken[Math.floor(y / CELL) * this.columns + Math.floor(x / CELL)] > 0;
  }

  /** Take the box if it is free and inside the frame, with a `margin` around it. @param {Box} box */
  claim({ left, top, width }, margin = 0) {
    const [right, bottom] = [left + width, top + LABEL_HEIGHT];
    if (left < 0 || top < 0 || right > this.width || bottom > this.height) return false;
    const [first, last] = [Math.floor(left / CELL), Math.ceil(right / CELL)];
    for (let line = Math.floor(top / CELL); line < bottom / CELL; line++) {
      for (let at = first; at < last; at++) if (this.taken[line * this.columns + at]) return false;
    }
    this.reserve(left - margin, top - margin / 2, right + margin, bottom + margin / 2);
    return true;
  }

  /** @param {number} left @param {number} top @param {number} right @param {number} bottom */
  reserve(left, top, right, bottom) {
    const [first, last] = [
      Math.max(0, Math.floor(left / CELL)),
      Math.min(this.columns, Math.ceil(right / CELL)),
    ];
    for (let line = Math.max(0, Math.floor(top / CELL)); line < bottom / CELL; line++) {
      this.taken.fill(1, line * this.columns + first, line * this.columns + last);
    }
  }

  /** @param {number[]} from @param {number[]} to */
  reserveLine([x0, y0], [x1, y1]) {
    const steps = Math.min(1000, Math.hypot(x1 - x0, y1 - y0) / CELL);
    for (let step = 0; step < steps; step++) {
      const [x, y] = [x0 + ((x1 - x0) * step) / steps, y0 + ((y1 - y0) * step) / steps];
      if (x > 0 && x < this.width) this.reserve(x - 3, y - 3, x + 3, y + 3);
    }
  }

  /** The nearest free box around a point. @param {number} x @param {number} y @param {number} width */
  claimNear(x, y, width) {
    for (const gap of [9, 20, 36, 56]) {
      for (const [across, down] of [
        [1, 0],
        [-1, 0],
        [0, -1],
        [0, 1],
        [1, -1],
        [-1, 1],
        [1, 1],
        [-1, -1],
      ]) {
        const left = x + across * (gap + width / 2) - width / 2;
        const box = { left, top: y + down * (gap + LABEL_HEIGHT / 2) - LABEL_HEIGHT / 2, width };
        if (this.claim(box, 1)) return box;
      }
    }
    return null;
  }
}

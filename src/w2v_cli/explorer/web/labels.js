// Fitting labels in. Each is a tag that holds its own dot, or else has a line to it.

export const TAG = { height: 18, line: 14, margin: 6, forDot: 10 };
const DOT_ROOM = 6;

/**
 * @typedef {{left: number, top: number, right: number, bottom: number, id?: number}} Box
 * @typedef {{id: number, lines: string[], width: number, x: number, y: number}} Wanted
 * @typedef {Box & {id: number, lines: string[], start: number, x: number, y: number, isApart: boolean, crossings?: number}} Label
 *   The text begins at `start`, and the dot is at `x` and `y`.
 */

/** A name loses its end. Files often differ only there, so they lose their middle.
 * @param {string} text @param {number} most @param {boolean} keepsEnd */
export function shortened(text, most, keepsEnd) {
  const letters = Array.from(text);
  if (letters.length <= most) return text;
  const end = keepsEnd ? Math.round(0.56 * most) : 0;
  const kept = [...letters.slice(0, most - 1 - end), "…", ...letters.slice(letters.length - end)];
  return kept.join("");
}

/** On one line, or on two if it is long and has a space to break at. @param {string} text @param {number} most */
export function brokenUp(text, most) {
  const at = text.length > most ? text.lastIndexOf(" ", most) : -1;
  const lines = at > 0 ? [text.slice(0, at), text.slice(at + 1)] : [text];
  return lines.map((line) => shortened(line, most, false));
}

/** @param {string[]} lines */
const heightOf = (lines) => TAG.height + TAG.line * (lines.length - 1);

/** The point of the box that is nearest to another. @param {Box} box @param {number} x @param {number} y */
export function nearestIn({ left, top, right, bottom }, x, y) {
  return [Math.max(left, Math.min(right, x)), Math.max(top, Math.min(bottom, y))];
}

/** @param {number} x @param {number} y @param {number} reach @param {number} [id] @returns {Box} */
const around = (x, y, reach, id) => ({
  left: x - reach,
  top: y - reach,
  right: x + reach,
  bottom: y + reach,
  id,
});

export class Room {
  /** What is taken, in bands of a tag's height. @type {Box[][]} */
  #bands = [];

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
  }

  /** A box does not stand in the way of others with its id. @param {Box} box */
  isFree({ left, top, right, bottom, id }) {
    for (let band = Math.floor(top / TAG.height); band <= bottom / TAG.height; band++) {
      for (const other of this.#bands[band] ?? []) {
        const meets =
          left < other.right && other.left < right && top < other.bottom && other.top < bottom;
        if (meets && other.id !== id) return false;
      }
    }
    return true;
  }

  /** @param {Box} box */
  reserve(box, margin = 0) {
    const [top, bottom] = [box.top - margin / 2, box.bottom + margin / 2];
    const wider = { ...box, left: box.left - margin, right: box.right + margin, top, bottom };
    for (let band = Math.floor(top / TAG.height); band <= bottom / TAG.height; band++) {
      this.#bands[band] ??= [];
      this.#bands[band].push(wider);
    }
  }

  /** @param {number} id @param {number} x @param {number} y */
  reserveDot(id, x, y) {
    this.reserve(around(x, y, DOT_ROOM, id));
  }

  /** A quick test, before a label is measured. @param {number} id @param {number} x @param {number} y */
  isCrowded(id, x, y) {
    return !this.isFree(around(x, y, DOT_ROOM, id));
  }

  /** A tag that holds the dot, on the first of `sides` (1 is right, −1 left) that has room.
   * @param {Wanted} wanted
   * @param {number[]} sides @param {number} margin @returns {Label | undefined} */
  attach({ id, lines, width, x, y }, sides, margin) {
    for (const side of sides) {
      const start = side > 0 ? x + TAG.forDot - 1 : x - TAG.forDot + 1 - width;
      const left = side > 0 ? x - TAG.height / 2 : start - TAG.margin;
      const right = side > 0 ? start + width + TAG.margin : x + TAG.height / 2;
      const [top, bottom] = [y - TAG.height / 2, y - TAG.height / 2 + heightOf(lines)];
      const label = { id, lines, start, x, y, left, right, top, bottom, isApart: false };
      if (this.#fits(label)) {
        this.reserve(label, margin);
        return label;
      }
    }
  }

  /** The nearest tag that has room, best with a line that crosses nothing.
   * @param {Wanted} wanted @returns {Label | undefined} */
  setApart({ id, lines, width, x, y }) {
    const [reach, height] = [width / 2 + TAG.margin, heightOf(lines)];
    let best;
    let furthest = Math.max(this.width, this.height);
    for (let gap = 16; gap < furthest; gap += 10) {
      for (let turn = 0; turn < 24; turn++) {
        const [across, down] = [Math.cos((turn * Math.PI) / 12), Math.sin((turn * Math.PI) / 12)];
        const middle = x + across * gap + Math.max(-1, Math.min(1, 3 * across)) * reach;
        const left = Math.max(0, Math.min(this.width - 2 * reach, middle - reach));
        const top = y + down * (gap + height / 2) - height / 2;
        const box = { id, left, right: left + 2 * reach, top, bottom: top + height };
        if (!this.#fits(box)) continue;
        const line = stepsAlong([x, y], nearestIn(box, x, y), id);
        const crossings = line.slice(2).filter((each) => !this.isFree(each)).length;
        const cost = gap + 25 * crossings;
        if (line.length <= 2 || cost >= (best?.cost ?? Infinity)) continue;
        best = { box, line, cost, crossings };
        furthest = Math.min(furthest, cost, gap + 70);
      }
    }
    if (!best) return;
    for (const box of [best.box, ...best.line]) this.reserve(box, 2);
    const { box, crossings } = best;
    return { ...box, lines, start: box.left + TAG.margin, x, y, isApart: true, crossings };
  }

  /** @param {Box} box */
  #fits(box) {
    const { left, top, right, bottom } = box;
    return (
      left >= 0 && top >= 0 && right <= this.width && bottom <= this.height && this.isFree(box)
    );
  }
}

/** Small boxes that cover a line. @param {number[]} from @param {number[]} to @param {number} id */
function stepsAlong([x0, y0], [x1, y1], id) {
  const count = Math.floor(Math.hypot(x1 - x0, y1 - y0) / 4);
  const boxes = [];
  for (let n = 0; n < count; n++)
    boxes.push(around(x0 + ((x1 - x0) * n) / count, y0 + ((y1 - y0) * n) / count, 1, id));
  return boxes;
}

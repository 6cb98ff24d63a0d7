// Panning and zooming: by dragging, the wheel, two fingers or the keys.

/** @typedef {{x: number, y: number, zoom: number}} Shot The point at the centre, and how close it is. */

/** @type {Shot} */
export const WHOLE = { x: 0, y: 0, zoom: 1 };
const [LEAST_ZOOM, MOST_ZOOM] = [0.7, 5000];
const PIXELS_OF_A_CLICK = 5;
const DOUBLE_CLICK = { milliseconds: 300, pixels: 20 };

export class Camera {
  shot = WHOLE;
  /** Then the wheel, the keys and the fingers are left to the browser. */
  isFixed = false;
  /** Pixels across and up for one unit of the scene, at zoom 1. */
  unit = [1, 1];
  /** @type {Map<number, number[]>} */
  #pointers = new Map();
  #dragged = 0;
  /** @type {{x: number, y: number, timer: number} | null} */
  #firstClick = null;

  /**
   * @param {HTMLCanvasElement} canvas @param {() => void} onMove
   * @param {(x: number, y: number) => () => void} actionAt What a single click there would do.
   */
  constructor(canvas, onMove, actionAt) {
    this.canvas = canvas;
    this.onMove = onMove;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return; // the right button is for the browser's menu
      canvas.setPointerCapture(event.pointerId);
      this.#dragged = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener("pointerup", (event) => {
      const wasDown = this.#pointers.delete(event.pointerId);
      const { offsetX: x, offsetY: y } = event;
      if (wasDown && this.#dragged < PIXELS_OF_A_CLICK) this.#click(x, y, actionAt(x, y));
    });
    // One finger may scroll the page, so two must keep the browser from doing so.
    canvas.addEventListener(
      "touchmove",
      (event) => {
        if (event.touches.length > 1 && event.cancelable && !this.isFixed) event.preventDefault();
      },
      { passive: false },
    );
    canvas.addEventListener(
      "wheel",
      (event) => {
        if (this.isFixed) return;
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
        this.zoomBy(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
      },
      { passive: false },
    );
    canvas.addEventListener("keydown", (event) => this.isFixed || this.#press(event));
  }

  get canZoomIn() {
    return this.shot.zoom < MOST_ZOOM;
  }

  /** Go there, or as near as keeps the scene in sight. @param {Shot} shot */
  place({ x, y, zoom }) {
    const within = (/** @type {number} */ value) => Math.max(-0.6, Math.min(0.6, value));
    const allowed = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, zoom));
    this.shot = this.isFixed ? WHOLE : { x: within(x), y: within(y), zoom: allowed };
  }

  /** @param {Shot} shot */
  moveTo(shot) {
    this.place(shot);
    this.onMove();
  }

  /** @param {number} right @param {number} down in pixels */
  panBy(right, down) {
    const { x, y, zoom } = this.shot;
    this.moveTo({
      x: x - right / (this.unit[0] * zoom),
      y: y + down / (this.unit[1] * zoom),
      zoom,
    });
  }

  /** The pixel at `left` and `top` stays where it is. @param {number} factor */
  zoomBy(factor, left = this.canvas.clientWidth / 2, top = this.canvas.clientHeight / 2) {
    const before = this.shot.zoom;
    this.place({ ...this.shot, zoom: before * factor });
    const growth = this.shot.zoom / before - 1;
    this.panBy(
      (this.canvas.clientWidth / 2 - left) * growth,
      (this.canvas.clientHeight / 2 - top) * growth,
    );
  }

  /** A click waits to see whether a second makes it a zoom. @param {number} x @param {number} y @param {() => void} action */
  #click(x, y, action) {
    const first = this.#firstClick;
    this.forgetClick();
    if (first && Math.hypot(x - first.x, y - first.y) < DOUBLE_CLICK.pixels) {
      this.zoomBy(2, x, y);
      return;
    }
    const timer = setTimeout(() => {
      this.forgetClick();
      action();
    }, DOUBLE_CLICK.milliseconds);
    this.#firstClick = { x, y, timer };
  }

  forgetClick() {
    clearTimeout(this.#firstClick?.timer);
    this.#firstClick = null;
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, offsetX, offsetY }) {
    const last = this.#pointers.get(pointerId);
    if (!last) return;
    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    this.#pointers.set(pointerId, [offsetX, offsetY]);
    this.#dragged += Math.hypot(offsetX - last[0], offsetY - last[1]);
    if (other) {
      const [before, now] = [last, [offsetX, offsetY]].map(([x, y]) =>
        Math.hypot(x - other[0], y - other[1]),
      );
      // The point midway between the fingers follows them.
      this.panBy((offsetX - last[0]) / 2, (offsetY - last[1]) / 2);
      this.zoomBy(now / (before || 1), (offsetX + other[0]) / 2, (offsetY + other[1]) / 2);
    } else this.panBy(offsetX - last[0], offsetY - last[1]);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.panBy(60, 0),
      ArrowRight: () => this.panBy(-60, 0),
      ArrowUp: () => this.panBy(0, 60),
      ArrowDown: () => this.panBy(0, -60),
      "+": () => this.zoomBy(1.5),
      "=": () => this.zoomBy(1.5),
      "-": () => this.zoomBy(1 / 1.5),
      0: () => this.moveTo(WHOLE),
    };
    if (!(event.key in actions) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  }
}

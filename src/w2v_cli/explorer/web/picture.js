// The canvas: it shows a scene, and answers the pointer.

import { Camera, WHOLE } from "./camera.js";
import { Layout, leastHeightOf } from "./layout.js";
import { paint } from "./painting.js";
import { mapScene } from "./scenes.js";
import { typedForm } from "./spelling.js";

export class Picture {
  scene = mapScene();
  /** @type {Layout | undefined} */
  layout;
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
      const id = this.layout?.idAt(x, y);
      if (this.layout?.stackAt(x, y).length && this.camera.canZoomIn)
        return () => this.camera.zoomBy(6, x, y);
      return () => id !== undefined && onPick(id);
    });
    canvas.addEventListener("pointermove", ({ offsetX, offsetY, buttons }) => {
      const id = buttons ? undefined : this.layout?.idAt(offsetX, offsetY);
      const stack = this.layout?.stackAt(offsetX, offsetY) ?? [];
      canvas.style.cursor = id === undefined ? "" : stack.length ? "zoom-in" : "pointer";
      canvas.title =
        id === undefined ? "" : (stack.length ? stack : [id]).map(typedForm).join(", ");
    });
    new ResizeObserver(() => {
      // A new caption changes the size too, but then `show` has drawn it already.
      const { width, height } = this.layout ?? {};
      if (width !== canvas.clientWidth || height !== canvas.clientHeight) this.draw();
    }).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  /** @param {import("./scenes.js").Scene} scene @param {import("./camera.js").Shot} [shot] */
  show(scene, shot) {
    this.scene = scene;
    this.camera.isFixed = document.body.classList.toggle("fixed-picture", Boolean(scene.rows));
    document.body.style.setProperty("--least-height", `${leastHeightOf(scene)}px`);
    this.canvas.parentElement?.scrollTo(0, 0);
    this.camera.forgetClick();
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
    pen.setTransform(sharpness, 0, 0, sharpness, 0, 0);
    this.layout = new Layout(this.scene, this.camera.shot, pen, width, height);
    this.camera.unit = this.layout.unit;
    paint(pen, this.layout);
  }
}

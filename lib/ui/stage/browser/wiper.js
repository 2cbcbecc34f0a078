/** Two versions of a picture, one on each side of a line that can be dragged, with zoom and pan. */

import { order } from "./close_ups.js";
import { child, Swatches } from "./swatches.js";
import { clamp, Viewport } from "./viewport.js";

/**
 * @typedef {object} Shown A `Wiper` block, as frames.py packs it.
 * @property {string} picture
 * @property {[number, number]} size
 * @property {number[]} images the places of before and after in the panel's images
 * @property {string[]} captions
 * @property {string} closeUps
 * @property {Record<string, string>} shares
 * @property {string[]} pins
 * @property {Record<string, string>} words
 */

/** @typedef {{image: HTMLImageElement | ImageBitmap, box: number[]}} Layer An image, and the pixels that it covers. */

const [LEAST_HEIGHT, MOST_HEIGHT] = [260, 900];
// For the note and the download buttons.
const ROOM_BELOW = 88;
const PAN_PIXELS = 60;
const VEIL_OPACITY = 225;

/** @param {HTMLCanvasElement} canvas */
function pen(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

export class Wiper {
  viewport = new Viewport([1, 1]);
  /** @type {Shown | undefined} */
  shown;
  /** @type {HTMLImageElement[]} Before and after. They may be smaller than the picture. */
  images = [];
  /** @type {import("./close_ups.js").CloseUp | undefined} */
  closeUp;
  /** Where the line stands, from 0 to 1 across what is in view of the picture. */
  wipe = 0.5;
  /** @type {Map<number, number[]>} The place of each pointer that is down. */
  pointers = new Map();
  wiping = false;

  /**
   * @param {HTMLElement} place
   * @param {Record<string, string>} words those of the whole stage
   */
  constructor(place, words) {
    this.view = child(place, "div", "view");
    this.canvas = /** @type {HTMLCanvasElement} */ (child(this.view, "canvas"));
    Object.assign(this.canvas, { role: "img", tabIndex: 0 });
    this.captions = [child(this.view, "span", "before"), child(this.view, "span", "after")];
    this.line = Object.assign(child(this.view, "div", "line"), { role: "slider", tabIndex: 0 });
    const side = child(place, "div", "side");
    const tools = child(side, "div", "tools");
    /** @type {(text: string, label: string, act: () => void) => HTMLElement} */
    const button = (textContent, label, act) => {
      const onclick = () => this.move(act);
      return Object.assign(child(tools, "button"), { textContent, title: label, ariaLabel: label, onclick });
    };
    button("−", words.zoomOut, () => this.viewport.step(-1));
    button("+", words.zoomIn, () => this.viewport.step(1));
    this.actual = button("1:1", "", () => this.viewport.zoomTo(1));
    button("⤢", words.whole, () => this.viewport.zoomTo(this.viewport.fitted));
    this.percent = child(tools, "small");
    this.swatches = new Swatches(side, () => this.draw());
    this.listen();
    this.resized = new ResizeObserver(() => this.view.clientWidth !== this.viewport.room[0] && this.fit());
    this.resized.observe(this.view);
    addEventListener("resize", this.fit);
  }

  /** @type {(shown: Shown, images: HTMLImageElement[]) => void} */
  show(shown, images) {
    const another = shown.picture !== this.shown?.picture;
    if (another) [this.viewport, this.closeUp] = [new Viewport(shown.size), undefined];
    [this.shown, this.images] = [shown, shown.images.map((at) => images[at])];
    for (const [at, caption] of this.captions.entries()) caption.textContent = shown.captions[at];
    this.canvas.ariaLabel = shown.words.view;
    this.line.ariaLabel = shown.words.line;
    this.actual.ariaLabel = this.actual.title = shown.words.actual;
    this.swatches.show(shown);
    // While a slider is held, the picture must not move as sentences come and go.
    if (another || !document.body.classList.contains("stage-in-hand")) this.fit();
    else this.draw();
  }

  /** Take the height that the window has left, or less if the picture is wide. */
  fit = () => {
    const { view, viewport } = this;
    const scrolled = view.closest('[data-testid="stMain"]')?.scrollTop ?? 0;
    const left = innerHeight - view.getBoundingClientRect().top - scrolled - ROOM_BELOW;
    const needed = Math.ceil((view.clientWidth * viewport.size[1]) / viewport.size[0]);
    const height = Math.floor(clamp(Math.min(left, needed), LEAST_HEIGHT, MOST_HEIGHT));
    view.style.height = `${height}px`;
    viewport.room = [view.clientWidth, height];
    viewport.fills = getComputedStyle(view).getPropertyValue("--type") !== "";
    this.draw();
  };

  /** The left and right edges of the picture in the view. */
  get edges() {
    const { origin, size, scale, room } = this.viewport;
    return [Math.max(0, origin[0]), Math.min(room[0], origin[0] + size[0] * scale)];
  }

  draw() {
    const { canvas, viewport, closeUp, shown } = this;
    if (!shown || !viewport.room[0]) return;
    [canvas.width, canvas.height] = viewport.room.map((side) => Math.round(side * devicePixelRatio));
    const [left, right] = this.edges;
    const line = Math.round(left + this.wipe * (right - left));
    const [before, after] = this.images.map((image) => [{ image, box: [0, 0, ...shown.size] }]);
    /** @type {Record<string, Layer[]>} */
    const layers = { before, after, entries: [...after] };
    // The close-up of an earlier result still shows the same original.
    if (closeUp) layers.before.push({ image: closeUp.before, box: closeUp.box });
    if (closeUp?.key === shown.closeUps) {
      layers.after.push({ image: closeUp.after, box: closeUp.box });
      layers.entries.push({ image: closeUp.entries, box: closeUp.box });
    }
    this.paint(canvas, layers.before, [0, line], true);
    this.paint(canvas, layers.after, [line, viewport.room[0]], true);
    if (this.swatches.lit) pen(canvas).drawImage(this.veil(layers.entries, this.swatches.lit), 0, 0);

    const top = Math.max(0, viewport.origin[1]);
    const places = { line, left, right, top, height: Math.min(viewport.room[1], viewport.size[1] * viewport.scale) };
    for (const [name, at] of Object.entries(places)) this.view.style.setProperty(`--${name}`, `${at}px`);
    this.view.classList.toggle("cropped", viewport.cropped);
    this.line.ariaValueNow = `${Math.round(100 * this.wipe)}`;
    this.percent.textContent = `${Math.round(100 * viewport.scale)}%`;
    this.askForCloseUp(shown);
  }

  /**
   * Draw layers between two places across the view. Only a reduction may blend pixels: enlarged, they stay squares.
   * @type {(canvas: HTMLCanvasElement, layers: Layer[], span: number[], blend: boolean) => void}
   */
  paint(canvas, layers, span, blend) {
    const context = pen(canvas);
    const { origin, scale } = this.viewport;
    const [from, to] = span.map((at) => Math.round(at * devicePixelRatio));
    context.save();
    context.rect(from, 0, to - from, canvas.height);
    context.clip();
    for (const { image, box } of layers) {
      const [left, top, right, bottom] = box.map((at, n) =>
        Math.round((origin[n % 2] + at * scale) * devicePixelRatio),
      );
      context.imageSmoothingEnabled = blend && scale * devicePixelRatio < 1;
      context.imageSmoothingQuality = "high";
      context.clearRect(left, top, right - left, bottom - top);
      context.drawImage(image, left, top, right - left, bottom - top);
    }
    context.restore();
    context.beginPath();
  }

  /** A sheet that hides all but one colour's pixels. @type {(layers: Layer[], code: string) => HTMLCanvasElement} */
  veil(layers, code) {
    const { width, height } = this.canvas;
    const sheet = Object.assign(document.createElement("canvas"), { width, height });
    this.paint(sheet, layers, [0, width], false);
    const pixels = pen(sheet).getImageData(0, 0, width, height);
    const [red, green, blue, alpha = 255] = (code.match(/\w\w/g) ?? []).map((pair) => Number.parseInt(pair, 16));
    // A canvas rounds the colour of a see-through pixel.
    const slack = alpha === 255 ? 0 : 255 / alpha;
    const grey = alpha > 127 && 0.3 * red + 0.6 * green + 0.1 * blue > 127 ? 20 : 245;
    const { data } = pixels;
    for (let at = 0; at < data.length; at += 4) {
      const apart = Math.max(Math.abs(data[at] - red), Math.abs(data[at + 1] - green), Math.abs(data[at + 2] - blue));
      const clear = data[at + 3] === 0 || (data[at + 3] === alpha && apart <= slack);
      data[at] = data[at + 1] = data[at + 2] = grey;
      data[at + 3] = clear ? 0 : VEIL_OPACITY;
    }
    pen(sheet).putImageData(pixels, 0, 0);
    return sheet;
  }

  /** If the server has more of what is in view than is here. @param {Shown} shown */
  askForCloseUp({ closeUps: key }) {
    const { box, scale } = this.viewport;
    const detail = Math.min(1, scale * devicePixelRatio);
    const size = [0, 1].map((axis) => Math.ceil((box[axis + 2] - box[axis]) * detail));
    const here = this.closeUp;
    const covered =
      here?.key === key &&
      box.every((at, n) => (n < 2 ? at >= here.box[n] : at <= here.box[n])) &&
      here.size[0] >= (here.box[2] - here.box[0]) * detail;
    const receive = (/** @type {import("./close_ups.js").CloseUp} */ closeUp) => {
      this.closeUp = closeUp;
      this.draw();
    };
    const lacking = key !== "" && !covered;
    this.view.ariaBusy = `${lacking}`;
    order(lacking ? { wish: { key, box, size }, receive } : undefined);
  }

  /** @param {() => void} change */
  move(change) {
    change();
    this.draw();
  }

  /** @param {MouseEvent} event */
  placeOf(event) {
    const { left, top } = this.view.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  listen() {
    const { view } = this;
    view.onpointerdown = (event) => {
      if (event.button) return;
      view.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, this.placeOf(event));
      this.wiping = this.pointers.size === 1 && (event.target === this.line || !this.viewport.cropped);
    };
    view.onpointermove = (event) => this.pointers.has(event.pointerId) && this.move(() => this.dragged(event));
    view.onpointerup = view.onpointercancel = (event) => this.pointers.delete(event.pointerId);
    view.ondblclick = (event) => this.move(() => this.viewport.step(1, this.placeOf(event)));
    view.onkeydown = (event) => this.pressed(event);
    view.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /** One pointer moves the line or the picture. Two pinch it. @param {PointerEvent} event */
  dragged(event) {
    const { viewport, pointers } = this;
    const [from, to] = [pointers.get(event.pointerId) ?? [], this.placeOf(event)];
    const other = [...pointers.values()].find((place) => place !== from);
    pointers.set(event.pointerId, to);
    if (other) {
      const gap = (/** @type {number[]} */ place) => Math.hypot(place[0] - other[0], place[1] - other[1]) || 1;
      const middle = to.map((at, axis) => (at + other[axis]) / 2);
      viewport.zoomTo((viewport.scale * gap(to)) / gap(from), middle);
    }
    const [left, right] = this.edges;
    if (this.wiping) this.wipe = clamp((to[0] - left) / (right - left), 0, 1);
    else viewport.pan(to.map((at, axis) => (at - from[axis]) / pointers.size));
  }

  /** As on a chart, the wheel alone scrolls the page, and with Ctrl it zooms. @param {WheelEvent} event */
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const factor = Math.exp(-clamp(event.deltaY, -30, 30) / 100);
    this.move(() => this.viewport.zoomTo(this.viewport.scale * factor, this.placeOf(event)));
  }

  /** The arrows move the line if it has the focus, and else the picture. @param {KeyboardEvent} event */
  pressed(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { viewport } = this;
    const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const wipe = arrow ? this.wipe + (arrow[0] - arrow[1]) / 20 : { Home: 0, End: 1 }[event.key];
    if (event.target === this.line && wipe !== undefined) this.wipe = clamp(wipe, 0, 1);
    else if (arrow && viewport.cropped) viewport.pan(arrow.map((sign) => -sign * PAN_PIXELS));
    else if (["+", "=", "-"].includes(event.key)) viewport.step(event.key === "-" ? -1 : 1);
    else if (event.key === "0") viewport.zoomTo(viewport.fitted);
    else if (event.key === "1") viewport.zoomTo(1);
    else return;
    event.preventDefault();
    this.draw();
  }

  remove() {
    this.resized.disconnect();
    removeEventListener("resize", this.fit);
    order(undefined);
  }
}

/** Turns mouse, pen and touch on a chart into gestures. What they mean is up to gestures.py. */

import { Grips } from "./grips.js";
import { offer } from "./offer.js";
import { clamp } from "./viewport.js";

/**
 * @typedef {import("./parts.js").Row} Row
 * @typedef {[number, number]} Pixel
 * @typedef {{start: Pixel, handle: string, stroke: Row[] | null, zoom: number[], moved: boolean}} Press
 */

// How near a mark must be to be grabbed, and how far a press may slip and still be a click, in pixels.
const REACH = { mouse: 9, touch: 18 };
const GAP = 12;
const SLIP = 5;
const STROKE_SPACING = 22;
const MOST_ZOOM = 32;
// A probe's flag stands this far above its place.
const FLAG_LIFT = 19;

/** @type {(a: Pixel, b: Pixel) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * The value at a pixel of an axis, with just the decimals that tell it from the next pixel's.
 * @type {(scale: {invert: (pixel: number) => number}, pixel: number, length: number) => number}
 */
function valueAt(scale, pixel, length) {
  const within = clamp(pixel, 0, length);
  const value = scale.invert(within);
  const decimals = Math.ceil(-Math.log10(Math.abs(scale.invert(within + 1) - value)));
  return Number(value.toFixed(clamp(decimals, 0, 100)));
}

export class Hand {
  /** @type {Press | null} */
  press = null;
  /** @type {Map<number, Pixel>} */
  pointers = new Map();
  /** The signal `view` of scene.py. */
  zoom = [1, 0, 0];
  /** Follows the pointer during a drag. It is not part of the chart, which then need not be drawn again. */
  ring = Object.assign(document.createElement("div"), { className: "ring" });

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.grips = new Grips(chart);
    const { surface } = chart;
    surface.addEventListener("pointerdown", (event) => this.down(event));
    surface.addEventListener("pointermove", (event) => this.move(event));
    surface.addEventListener("pointerup", (event) => this.up(event));
    surface.addEventListener("pointercancel", (event) => this.up(event));
    surface.addEventListener("pointerleave", () => this.press ?? chart.slot.light(undefined));
    surface.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    // A finger scrolls the page unless it has something to do here.
    surface.addEventListener("touchstart", (event) => this.busy && event.preventDefault(), { passive: false });
  }

  get busy() {
    return Boolean(this.press?.handle || this.press?.stroke) || this.zoom[0] > 1 || this.pointers.size > 1;
  }

  get zoomable() {
    return Boolean(this.chart.figure?.signals.x_range) && !this.chart.figure?.spec.usermeta?.still;
  }

  get tool() {
    return this.chart.figure?.gestures.columns ? this.chart.slot.host.tool : "";
  }

  /** Give a chart its buttons: for the marks that can be dragged, and for zooming. */
  refresh() {
    this.grips.refresh();
    const { place, slot } = this.chart;
    const old = place.querySelector(".zoom");
    if (Boolean(old) === this.zoomable) return;
    if (old) return old.remove();
    const bar = place.appendChild(Object.assign(document.createElement("div"), { className: "zoom" }));
    for (const [name, sign, factor] of /** @type {const} */ ([
      ["zoomIn", "+", 1.6],
      ["zoomOut", "−", 1 / 1.6],
      ["whole", "⌂", 0],
    ])) {
      const label = slot.host.words[name];
      const button = Object.assign(document.createElement("button"), {
        textContent: sign,
        ariaLabel: label,
        title: label,
      });
      bar.appendChild(button).onclick = () =>
        this.zoomBy(factor, [this.chart.view.width() / 2, this.chart.view.height() / 2]);
    }
  }

  /** Where an event is, within the plot. @type {(event: {clientX: number, clientY: number}) => Pixel} */
  pixel(event) {
    const { view, surface } = this.chart;
    const box = (surface.querySelector("canvas, svg") ?? surface).getBoundingClientRect();
    const [left, top] = view.origin();
    return [event.clientX - box.x - left - view.padding().left, event.clientY - box.y - top - view.padding().top];
  }

  /** A pixel in the units of the axes. @param {Pixel} pixel */
  place([x, y]) {
    const { view } = this.chart;
    return { x: valueAt(view.scale("x"), x, view.width()), y: valueAt(view.scale("y"), y, view.height()) };
  }

  /** @type {(marks: Row[], pixel: Pixel, reach: number) => Row | undefined} */
  nearest(marks, [x, y], reach) {
    const [across, up] = ["x", "y"].map((name) => this.chart.view.scale(name));
    const bars = marks === this.chart.figure?.data.bars;
    let found;
    for (const mark of marks) {
      const dx = bars || mark.x === undefined ? 0 : across(mark.x) - x;
      const dy = up(mark.y) - y;
      const flag = mark.handle?.startsWith("probe") ? Math.hypot(dx / 2, dy - FLAG_LIFT) : Infinity;
      const gap = Math.min(Math.hypot(dx, dy), flag);
      if (gap < reach) [found, reach] = [mark, gap];
    }
    return found;
  }

  /** The name of what can be dragged at a pixel, if anything. @type {(pixel: Pixel, reach: number) => string} */
  handleAt(pixel, reach) {
    const { data, gestures } = /** @type {import("./parts.js").Figure} */ (this.chart.figure);
    const handles = [data.marks, data.dots, data.cut].flatMap((rows) => rows?.filter((mark) => mark.handle) ?? []);
    const grabbed = handles.length && this.nearest(handles, pixel, 1.5 * reach);
    const dot =
      gestures.columns && !["spray", "erase"].includes(this.tool) && this.nearest(this.chart.rows, pixel, reach);
    return grabbed ? grabbed.handle : dot ? `point:${dot.row}` : "";
  }

  /** @param {PointerEvent} event */
  down(event) {
    if (!this.chart.figure || event.button) return;
    const start = this.pixel(event);
    this.pointers.set(event.pointerId, start);
    if (this.pointers.size > 1) {
      if (!this.chart.frozen) this.press = null;
      return;
    }
    const handle = this.handleAt(start, event.pointerType === "touch" ? REACH.touch : REACH.mouse);
    const stroke = !handle && ["spray", "erase"].includes(this.tool) ? [{ ...this.place(start), pixel: start }] : null;
    this.press = { start, handle, stroke, zoom: this.zoom, moved: false };
    this.chart.surface.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { chart, press } = this;
    if (!chart.figure) return;
    const pixel = this.pixel(event);
    if (this.pointers.size === 2 && !press) return this.pinch(event.pointerId, pixel);
    if (!press) return this.hover(pixel);
    press.moved ||= distance(pixel, press.start) > SLIP;
    if (!press.moved || !event.isPrimary) return;
    if (press.stroke) {
      if (distance(pixel, press.stroke.at(-1)?.pixel) > STROKE_SPACING)
        press.stroke.push({ ...this.place(pixel), pixel });
      chart.mark(press.stroke);
    } else if (press.handle) {
      chart.frozen = true;
      this.showRing(event);
      chart.slot.host.moving({ ...this.place(pixel), handle: press.handle, gestures: chart.figure.gestures });
    } else if (this.zoomable) {
      const [zoom, across, up] = press.zoom;
      const [dx, dy] = [pixel[0] - press.start[0], pixel[1] - press.start[1]];
      this.look(zoom, across - (2 * dx) / chart.view.width() / zoom, up + (2 * dy) / chart.view.height() / zoom);
    }
  }

  /** @param {PointerEvent} event */
  showRing(event) {
    const { x, y } = this.chart.place.getBoundingClientRect();
    this.ring.style.translate = `${event.clientX - x}px ${event.clientY - y}px`;
    if (!this.ring.isConnected) this.chart.place.append(this.ring);
  }

  /** @param {Pixel} pixel */
  hover(pixel) {
    const { chart } = this;
    const { gestures } = /** @type {import("./parts.js").Figure} */ (chart.figure);
    chart.surface.style.cursor = this.handleAt(pixel, REACH.mouse)
      ? "grab"
      : gestures.click || this.tool
        ? "crosshair"
        : "";
    if (chart.rows.length && chart.slot.charts.size > 1)
      chart.slot.light(this.nearest(chart.rows, pixel, REACH.mouse)?.row);
  }

  /** @param {PointerEvent} event */
  up(event) {
    const { chart, press } = this;
    this.pointers.delete(event.pointerId);
    if (!press || !chart.figure || !event.isPrimary) return;
    this.press = null;
    chart.frozen = false;
    const { gestures } = chart.figure;
    const { host } = chart.slot;
    const pixel = this.pixel(event);
    this.ring.remove();
    if (press.stroke) chart.mark([]);
    if (event.type === "pointercancel") return press.moved && press.handle && host.done({ cancelled: true });
    const [x, y] = pixel;
    const inside = x >= 0 && y >= 0 && x <= chart.view.width() && y <= chart.view.height();
    if (!press.moved && inside && gestures.omit) this.offerToOmit(event);
    if (press.moved && press.handle) {
      host.done({ ...this.place(pixel), handle: press.handle, gestures });
    } else if (press.stroke && (inside || press.moved)) {
      host.done({ stroke: press.stroke.map(({ x, y }) => [x, y]), gestures });
    } else if (!press.moved && inside && (gestures.click || this.tool)) {
      const dot = this.nearest(chart.rows, pixel, Infinity);
      host.done({ ...this.place(pixel), row: dot?.row, number: dot?.number, gestures });
    }
  }

  /** If a point was clicked, show the button that leaves it out. @param {PointerEvent} event */
  offerToOmit(event) {
    const { chart } = this;
    const pixel = this.pixel(event);
    const dot = this.nearest(chart.rows, pixel, event.pointerType === "touch" ? REACH.touch : REACH.mouse);
    const number = dot && (dot.number ?? dot.row + 1);
    if (!dot || !number || number > (chart.figure?.gestures.last ?? Infinity)) return;
    const gesture = { ...this.place(pixel), handle: `omit:${dot.row}:${number}`, gestures: chart.figure?.gestures };
    const { host, root, charts } = chart.slot;
    const place = (/** @type {HTMLElement} */ button) =>
      [chart, ...charts.values()].map((one) => one.hand.placeOfOffer(dot.row, button)).find(Boolean);
    offer(root, place, host.words.omit, () => host.done(gesture));
  }

  /**
   * Where in the window the button for a row goes, if this chart shows the row: beside its point.
   * Where a click explains the point, its surroundings must stay in view, so the button goes to a far corner.
   * @type {(row: number, button: HTMLElement) => number[] | undefined}
   */
  placeOfOffer(row, button) {
    const { figure, rows, surface, view } = this.chart;
    const dot = surface.isConnected && figure?.gestures.omit && rows.find((mark) => mark.row === row);
    if (!dot || !view) return;
    const [left, top] = this.pixel({ clientX: 0, clientY: 0 });
    const [x, y] = [view.scale("x")(dot.x), view.scale("y")(dot.y)];
    if (!figure?.gestures.click) return [x + GAP - left, y + GAP - top];
    const far = y > view.height() / 2 ? GAP : view.height() - button.offsetHeight - GAP;
    return [view.width() - button.offsetWidth - GAP - left, far - top];
  }

  /** @type {(id: number, pixel: Pixel) => void} */
  pinch(id, pixel) {
    const before = [...this.pointers.values()];
    const after = [...this.pointers.set(id, pixel).values()];
    const middle = /** @type {Pixel} */ ([0, 1].map((axis) => (after[0][axis] + after[1][axis]) / 2));
    this.zoomBy(distance(after[0], after[1]) / distance(before[0], before[1]), middle);
  }

  /** The wheel alone scrolls the page. With Ctrl, which a touchpad's pinch sends too, it zooms. @param {WheelEvent} event */
  wheel(event) {
    if (!this.zoomable || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), this.pixel(event));
  }

  /** Zoom so that what is at a pixel stays there. @type {(factor: number, pixel: Pixel) => void} */
  zoomBy(factor, [x, y]) {
    if (!this.zoomable) return;
    const { view } = this.chart;
    const [old, across, up] = this.zoom;
    const zoom = clamp(old * factor, 1, MOST_ZOOM);
    const shift = 1 / old - 1 / zoom;
    this.look(zoom, across + ((2 * x) / view.width() - 1) * shift, up + (1 - (2 * y) / view.height()) * shift);
  }

  unzoom() {
    if (this.zoom[0] > 1) this.look(1, 0, 0);
  }

  /** The view stays within the whole picture. @type {(zoom: number, across: number, up: number) => void} */
  look(zoom, across, up) {
    const most = 1 - 1 / zoom;
    this.zoom = [zoom, clamp(across, -most, most), clamp(up, -most, most)];
    this.chart.view.signal("view", this.zoom).runAsync();
  }
}

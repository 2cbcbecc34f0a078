/** One Vega view. A new figure with the same spec changes only its data and signals. */

import { FilmControls } from "./film.js";
import { Hand } from "./hand.js";
import { PAPER, saveButtons } from "./save.js";

/**
 * @typedef {import("./parts.js").Figure} Figure
 * @typedef {object} Host What a chart needs of the page around it.
 * @property {string} vega the address of the Vega bundle
 * @property {Record<string, string>} words
 * @property {string} tool the drawing tool in hand, if any
 * @property {string} subject stands for the data and the columns in view, to which a zoom belongs
 * @property {(gesture: object) => void} moving a drag is under way
 * @property {(gesture: object) => void} done a click, or the end of a drag or stroke
 */

// A chart whose spec is at least this high is a main picture, and takes the height that the window has left.
const MAIN_HEIGHT = 350;
const [LEAST_HEIGHT, MOST_HEIGHT] = [260, 640];
// Regions are worked out for plots up to this wide, as width over height.
const WIDEST = 2.5;
const ERRORS_ONLY = 1;

/** How much larger than usual a chart's type is. present.css sets it. */
function typeScale() {
  const page = getComputedStyle(document.documentElement);
  return (Number(page.getPropertyValue("--type")) * Number.parseFloat(page.fontSize)) / 17 || 1;
}

/** @param {{color: string, fontFamily: string}} style of the text around the chart */
function theme({ color, fontFamily: font }, scale = 1) {
  const line = "#80889255";
  const sizes = { labelFontSize: Math.round(12 * scale), titleFontSize: Math.round(13 * scale) };
  const text = { labelColor: color, titleColor: color, labelOpacity: 0.8, ...sizes };
  const axis = { ...text, titleFontWeight: "normal", gridColor: line, domainColor: line, tickColor: line };
  return { background: "transparent", font, axis };
}

/** Have image marks take the pictures that `parts.js` has loaded. @param {any} spec compiled to Vega */
function withLoadedImages(spec) {
  for (const { type, encode } of spec.marks ?? []) {
    if (type === "image") encode.update = { ...encode.update, url: { value: null }, image: { field: "image" } };
  }
  return spec;
}

/** @type {(spec: any, scale: number) => any} The compiled spec, with the type of its text marks enlarged. */
function withLargerText(spec, scale) {
  for (const mark of spec.marks ?? []) {
    const { update } = mark.encode ?? {};
    if (mark.type === "text") update.fontSize = { value: 11, ...update.fontSize, mult: scale };
    withLargerText(mark, scale);
  }
  return spec;
}

/** @type {Promise<unknown> | undefined} */
let vega;

/** A browser remembers an import that a lost connection broke, so each try has another address. @param {string} url */
async function load(url, tries = 0) {
  try {
    await import(`${url}#${tries}`);
  } catch {
    await new Promise((later) => setTimeout(later, 1000));
    await load(url, tries + 1);
  }
}

/**
 * Draw a figure.
 * @type {(surface: HTMLElement, figure: Figure, size: object, config: object, scale?: number) => Promise<any>}
 */
async function viewOf(surface, { spec, data, signals }, size, config, scale = 1) {
  const { vegaEmbed } = /** @type {any} */ (window);
  const params = spec.params?.map((/** @type {any} */ one) =>
    one.name in signals && !one.expr ? { ...one, value: signals[one.name] } : one,
  );
  const autosize = { type: "fit", contains: "padding" };
  const sized = spec.width ? spec : { autosize, ...spec, ...size };
  // Vega-Lite would copy the rows, and with them the loaded images. So they go straight into Vega's spec.
  const patch = (/** @type {any} */ compiled) => {
    for (const set of compiled.data) if (set.name in data) set.values = data[set.name];
    return withLoadedImages(scale === 1 ? compiled : withLargerText(compiled, scale));
  };
  const options = { actions: false, defaultStyle: false, config, patch, logLevel: ERRORS_ONLY };
  return (await vegaEmbed(surface, { ...sized, ...(params && { params }) }, options)).view;
}

export class Chart {
  /** @type {any} */
  view;
  /** @type {Figure | undefined} The figure in the view. */
  figure;
  /** @type {Figure | undefined} The figure to show next. */
  wanted;
  /** @type {Promise<void> | undefined} */
  drawing;
  /** @type {number | undefined} */
  lit;
  colour = "";
  scale = 1;
  fitted = "";
  /** While a mark is dragged the axes stay put, or they would run away from the pointer. */
  frozen = false;

  /**
   * @param {HTMLElement} place
   * @param {import("./slot.js").Slot} slot
   */
  constructor(place, slot) {
    this.place = place;
    this.slot = slot;
    this.film = new FilmControls(this);
    this.surface = place.appendChild(document.createElement("div"));
    this.hand = new Hand(this);
    place.append(saveButtons(this));
    this.resized = new ResizeObserver(() => this.width !== place.clientWidth && this.fit());
    this.resized.observe(place);
    this.width = 0;
    Object.assign(place, { chart: this });
  }

  /** @param {Figure} figure */
  show(figure) {
    this.wanted = figure;
    this.drawing ??= this.catchUp();
    return this.drawing;
  }

  async catchUp() {
    try {
      await null; // So that `drawing` is set before it is cleared.
      while (this.wanted && this.wanted !== this.figure) await this.draw(this.wanted);
    } finally {
      this.drawing = undefined;
    }
  }

  /** @param {Figure} figure */
  async draw(figure) {
    const fresh = figure.spec !== this.figure?.spec;
    this.film.show(figure.captions);
    if (fresh) await this.embed(figure);
    for (const [name, rows] of Object.entries(figure.data)) {
      if (!fresh && name !== "bars" && name !== "lit" && rows !== this.figure?.data[name]) this.view.data(name, rows);
    }
    for (const [name, value] of Object.entries(this.frozen ? {} : figure.signals)) {
      if (`${value}` !== `${this.view.signal(name)}`) this.view.signal(name, value).resize();
    }
    if (figure.captions.length) this.view.signal("frame", this.film.step);
    this.figure = figure;
    this.hand.refresh();
    await this.view.runAsync();
  }

  /** @param {Figure} figure */
  async embed(figure) {
    vega ??= load(new URL(this.slot.host.vega, location.href).href);
    await vega;
    const style = getComputedStyle(this.place);
    this.view?.finalize();
    this.colour = style.color;
    this.scale = typeScale();
    const size = figure.spec.width ? {} : this.size(figure.spec);
    this.view = await viewOf(this.surface, figure, size, theme(style, this.scale), this.scale);
    this.hand.zoom = [1, 0, 0];
  }

  /** The chart as SVG in the colours of paper, with the zoom and the film's step that it has now. */
  async onPaper() {
    await this.drawing;
    const figure = /** @type {Figure} */ (this.figure);
    const names = figure.spec.params?.map((/** @type {any} */ one) => one.name) ?? [];
    const signals = Object.fromEntries(names.map((/** @type {string} */ name) => [name, this.view.signal(name)]));
    const size = figure.spec.width ? {} : this.size(figure.spec);
    // Without the labels for screen readers, the file holds no more of the data than it shows.
    const config = { ...theme(PAPER), aria: false };
    const view = await viewOf(document.createElement("div"), { ...figure, signals }, size, config);
    return view.toSVG().finally(() => view.finalize());
  }

  /** @param {any} spec */
  size(spec) {
    this.width = this.place.clientWidth;
    let { height } = spec;
    // A saved report is a long page, on which a chart keeps its own height.
    if (height >= MAIN_HEIGHT && !this.place.closest("[data-live]")) {
      let scrolled = 0;
      for (let up = this.place.parentElement; up; up = up.parentElement) scrolled += up.scrollTop;
      const room = innerHeight - this.surface.getBoundingClientRect().top - scrolled - 12;
      const [most, tallest] = typeScale() > 1 ? [innerHeight, 1.4] : [MOST_HEIGHT, 0.85];
      height = room < LEAST_HEIGHT / 2 ? height : Math.min(Math.max(room, LEAST_HEIGHT), most);
      height = Math.round(Math.min(height, Math.max(this.width * tallest, LEAST_HEIGHT)));
    }
    const scene = spec.params?.some((/** @type {any} */ one) => one.name === "view") && !spec.usermeta?.still;
    return {
      width: scene && !this.film.captions.length ? Math.min(this.width, WIDEST * (height - 30)) : this.width,
      height,
    };
  }

  /** Take the room that there is now, and the theme's colours. */
  fit() {
    if (!this.figure || this.drawing || this.frozen || !this.place.clientWidth) return;
    const { figure } = this;
    if (this.colour !== getComputedStyle(this.place).color || this.scale !== typeScale()) {
      this.figure = undefined;
      this.show(figure);
    } else if (!figure.spec.width) {
      const { width, height } = this.size(figure.spec);
      if (`${width} ${height}` === this.fitted) return;
      this.fitted = `${width} ${height}`;
      if (typeof height === "number") this.view.height(height);
      this.view.width(width).resize().runAsync();
    }
  }

  /** The marks that stand for rows of the table. */
  get rows() {
    return this.figure?.data.bars ?? this.figure?.data.dots ?? [];
  }

  /** @param {number | undefined} row */
  light(row) {
    if (row !== this.lit) this.mark(this.rows.filter((mark) => mark.row === row && row !== undefined));
    this.lit = row;
  }

  /** Ring these places. @param {import("./parts.js").Row[]} places */
  mark(places) {
    const rings = places.map(({ x, y }) => ({ x, y }));
    if (this.figure?.data.lit && !this.drawing) this.view.data("lit", rings).runAsync();
  }

  remove() {
    this.wanted = undefined;
    this.resized.disconnect();
    this.film.pause();
    this.view?.finalize();
  }
}

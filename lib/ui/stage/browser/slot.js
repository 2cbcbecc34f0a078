/** A place on the page that shows one panel after another, changing only what differs. */

import { Chart } from "./chart.js";
import { Wiper } from "./wiper.js";

/**
 * Make `target`'s children like `wanted`'s. Charts, images and wipers are left alone, and so are focus and scrolling.
 * @param {Element} target
 * @param {Element | DocumentFragment} wanted
 */
function morph(target, wanted) {
  const children = [...wanted.childNodes];
  for (const [at, next] of children.entries()) {
    const old = target.childNodes[at];
    if (!old) target.append(next);
    else if (old.nodeName !== next.nodeName || holds(old) !== holds(next)) old.replaceWith(next);
    else if (old instanceof Element && next instanceof Element) morphElement(old, next);
    else if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
  }
  while (target.childNodes.length > children.length) target.lastChild?.remove();
}

/** @type {(old: Element, next: Element) => void} */
function morphElement(old, next) {
  if (holds(old) === "figure" || old.isEqualNode(next)) return;
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (!holds(old)) morph(old, next);
}

/** @param {Node} node */
function holds(node) {
  return ["figure", "image", "wiper"].find((name) => node instanceof Element && node.hasAttribute(`data-${name}`));
}

export class Slot {
  /** @type {Map<Element, Chart>} */
  charts = new Map();
  /** @type {WeakMap<Element, HTMLImageElement>} */
  images = new WeakMap();
  /** @type {Map<Element, Wiper>} */
  wipers = new Map();
  html = "";
  /** @type {Promise<unknown> | undefined} The newest panel from the server, while it is unpacked. */
  arrival;

  /**
   * @param {HTMLElement} parent
   * @param {import("./chart.js").Host} host
   */
  constructor(parent, host) {
    this.host = host;
    this.root = document.createElement("div");
    this.root.className = "stage";
    parent.append(this.root);
  }

  /** Resolves once every chart is drawn. @param {import("./parts.js").Panel} panel */
  show(panel) {
    if (panel.html !== this.html) {
      const template = document.createElement("template");
      template.innerHTML = this.html = panel.html; // Python has escaped every text in it.
      morph(this.root, template.content);
    }
    for (const place of this.root.querySelectorAll("[data-image]")) {
      const image = panel.images[Number(place.getAttribute("data-image"))];
      if (this.images.get(place) !== image) this.paint(place, image);
    }
    for (const [place, shown] of [...this.wipers, ...this.charts]) {
      if (!this.root.contains(place) && (this.wipers.delete(place) || this.charts.delete(place))) shown.remove();
    }
    this.showWipers(panel);
    const drawn = [...this.root.querySelectorAll("[data-figure]")].map((place, at) => {
      const chart = this.charts.get(place) ?? new Chart(/** @type {HTMLElement} */ (place), this);
      this.charts.set(place, chart);
      return chart.show(panel.figures[at]);
    });
    return Promise.all(drawn);
  }

  /** @param {import("./parts.js").Panel} panel */
  showWipers(panel) {
    for (const place of this.root.querySelectorAll("[data-wiper]")) {
      const wiper = this.wipers.get(place) ?? new Wiper(/** @type {HTMLElement} */ (place), this.host.words);
      this.wipers.set(place, wiper);
      wiper.show(JSON.parse(place.getAttribute("data-wiper") ?? ""), panel.images);
    }
  }

  /**
   * A canvas changes in the same paint as the scores, which an img does not promise.
   * @type {(place: Element, image: HTMLImageElement) => void}
   */
  paint(place, image) {
    const canvas = place.querySelector("canvas") ?? place.appendChild(document.createElement("canvas"));
    [canvas.width, canvas.height] = [image.width, image.height];
    canvas.getContext("2d")?.drawImage(image, 0, 0);
    this.images.set(place, image);
  }

  /** Light a row of the table in every chart, or none. @param {number | undefined} row */
  light(row) {
    for (const chart of this.charts.values()) chart.light(row);
  }

  remove() {
    for (const shown of [...this.charts.values(), ...this.wipers.values()]) shown.remove();
    this.root.remove();
  }
}

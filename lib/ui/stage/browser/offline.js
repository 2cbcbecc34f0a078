/** Stands in for the server in a saved report. See lib/export/report/live.py. */

import { inflated, unpacked } from "./parts.js";
import { connect, framesOf, refresh, screen } from "./player.js";
import { slider } from "./slider.js";

/** @type {Map<string, LivePin>} By the name of its row of frames. */
const pins = new Map();
let heard = 0;

class LivePin {
  /** @type {[string, import("./player.js").Frame][]} By value, once they are unpacked. */
  ready = [];
  /** @type {Promise<void> | undefined} */
  unpacking;

  /**
   * @param {Element} root holds the slider's settings and frames as JSON
   * @param {string} row
   * @param {object} host what charts need of the page
   */
  constructor(root, row, host) {
    this.row = row;
    this.host = host;
    this.kept = JSON.parse(root.querySelector("script")?.textContent ?? "");
    this.value = this.kept.slider.value;
    this.places = [0, 1, 2].map(() => document.createElement("div"));
    root.replaceChildren(...this.places);
  }

  /** The packed panels at a stop, by the names of their slots. @param {string} value */
  panels(value) {
    const { head, body } = this.kept.frames[value];
    return Object.entries({
      [`head-${this.row}`]: { html: head, figures: [], images: [] },
      [`body-${this.row}`]: body,
    });
  }

  /** Mount the slider and the screen at its value, as a run of the page would. */
  serve() {
    const { kept, row, value, host } = this;
    const mount = (/** @type {number} */ at, /** @type {object} */ data) => ({
      data: { ...data, heard },
      parentElement: this.places[at],
      setStateValue() {},
    });
    slider(mount(0, { ...kept.slider, id: row, row, value }));
    for (const [at, [name, panel]] of this.panels(value).entries()) {
      screen(mount(at + 1, { name, panel, parts: kept.parts, host }));
    }
  }

  /** Hand the player every frame. It keeps only the rows that were used last. */
  feed() {
    this.unpacking ??= this.unpack();
    for (const [value, frame] of this.ready) framesOf(this.row).set(value, frame);
  }

  async unpack() {
    const frames = this.kept.slider.stops.map(async (/** @type {string} */ value) => {
      const panels = this.panels(value).map(async ([name, panel]) => [name, await unpacked(panel, this.kept.parts)]);
      return [value, Object.fromEntries(await Promise.all(panels))];
    });
    this.ready = await Promise.all(frames);
    this.feed();
    refresh();
  }

  /** Go to the stop nearest to a typed value. What is no number changes nothing. @param {string} text */
  take(text) {
    /** @type {string[]} */
    const stops = this.kept.slider.stops;
    const distance = (/** @type {string} */ stop) => Math.abs(Number(stop) - Number(text.trim() || Number.NaN));
    const [nearest] = stops.filter((stop) => distance(stop) >= 0).sort((a, b) => distance(a) - distance(b));
    this.value = stops.includes(text.trim()) ? text.trim() : (nearest ?? this.value);
  }
}

/** @param {any} about a slider's stop, or a drag, which has no frames here */
function ask(about) {
  pins.get(about?.row)?.feed();
}

/** @type {(kind: string, details: any) => number} */
function tell(kind, { id, text }) {
  if (kind === "type") pins.get(id)?.take(text);
  heard++;
  // The answer comes after the teller has noted the number of its message.
  queueMicrotask(() => {
    for (const pin of pins.values()) pin.serve();
  });
  return heard;
}

/** Play every live pin of the page. @param {{vega: string, words: object}} given Vega is deflated, in base 64 */
export async function start({ vega, words }) {
  connect({ ask, tell, takesAlone: () => 0 });
  const script = new Blob([await inflated(vega).text()], { type: "text/javascript" });
  const host = { vega: URL.createObjectURL(script), words, tool: "" };
  for (const [at, root] of document.querySelectorAll("[data-live]").entries()) {
    pins.set(`${at}`, new LivePin(root, `${at}`, host));
  }
  for (const pin of pins.values()) pin.serve();
}

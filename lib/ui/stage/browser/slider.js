/** A slider that plays frames while it is held, and writes the link when it is let go. Its box takes exact values. */

import { hold, release, transport } from "./player.js";

// A pointer that only passes over a slider starts no work.
const DWELL_MILLISECONDS = 120;
// A finger that has gone this far sideways is moving the slider.
const SLIDING_PIXELS = 8;

class Slider {
  range = Object.assign(document.createElement("input"), { type: "range" });
  box = Object.assign(document.createElement("input"), { type: "text", inputMode: "decimal", spellcheck: false });
  label = document.createElement("span");
  help = Object.assign(document.createElement("span"), {
    className: "help",
    textContent: "?",
    tabIndex: 0,
    role: "note",
  });
  explanation = Object.assign(document.createElement("div"), { hidden: true });
  /** @type {any} */
  data;
  moved = false;
  keyDown = false;
  /** The number of the last message from this slider. Until the server has heard it, its value is out of date. */
  sent = 0;
  dwell = 0;
  /** @type {{x: number, value: string} | undefined} A finger that is down, and may yet turn out to scroll. */
  touch;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    const { range, box } = this;
    const root = parent.appendChild(Object.assign(document.createElement("div"), { className: "stage-slider" }));
    root.append(this.label, this.help, box, range, this.explanation);
    range.oninput = () => this.touch || this.move();
    range.onchange = () => this.keyDown || this.letGo();
    range.onpointerdown = ({ pointerType, x }) => {
      this.touch = pointerType === "touch" ? { x, value: range.value } : undefined;
      transport.ask(this.stop);
    };
    range.onpointermove = ({ x }) => {
      if (this.touch && Math.abs(x - this.touch.x) > SLIDING_PIXELS) this.takeTouch();
    };
    // A slider that comes back to where it began reports no change.
    range.onpointerup = () => {
      this.takeTouch();
      setTimeout(() => this.letGo());
    };
    // The browser has taken the finger for scrolling.
    range.onpointercancel = () => {
      if (this.touch) range.value = this.touch.value;
      this.touch = undefined;
      setTimeout(() => this.letGo());
    };
    this.help.onclick = () => this.explanation.toggleAttribute("hidden");
    this.help.onkeydown = ({ key }) => {
      if (key === "Enter") this.help.click();
    };
    range.onkeydown = () => {
      this.keyDown = true;
    };
    range.onkeyup = range.onblur = () => this.letGo();
    range.onfocus = () => transport.ask(this.stop);
    root.onpointerenter = (event) => {
      if (!event.buttons) this.dwell = setTimeout(() => transport.ask(this.stop), DWELL_MILLISECONDS);
    };
    root.onpointerleave = () => clearTimeout(this.dwell);
    box.onchange = () => this.tell(box.value);
  }

  /** @returns {import("./player.js").Stop} */
  get stop() {
    return { id: this.data.id, row: this.data.row, value: this.data.stops[this.range.valueAsNumber] };
  }

  takeTouch() {
    if (this.touch && this.touch.value !== this.range.value) this.move();
    this.touch = undefined;
  }

  move() {
    this.moved = true;
    this.box.value = this.range.ariaValueText = this.stop.value;
    hold(this.stop);
  }

  letGo() {
    if (this.moved) this.tell(this.stop.value);
    this.moved = this.keyDown = false;
  }

  /** @param {string} text */
  tell(text) {
    this.sent = release("type", { id: this.data.id, text });
  }

  /** @param {any} data */
  update(data) {
    const { range, box } = this;
    this.label.textContent = range.ariaLabel = data.label;
    this.explanation.textContent = this.help.title = this.help.ariaLabel = range.ariaDescription = data.help;
    box.ariaLabel = data.boxLabel;
    range.dataset.owner = data.id;
    if (this.moved && data.row !== this.data.row) {
      this.data = { ...this.data, row: data.row };
      hold(this.stop);
    }
    if (this.moved || data.heard < this.sent) return;
    const typing = document.activeElement === box && data.value === this.data?.value && !this.sent;
    this.data = data;
    this.sent = 0;
    range.max = `${data.stops.length - 1}`;
    range.value = `${data.stops.indexOf(data.value)}`;
    range.ariaValueText = data.value;
    if (!typing) box.value = data.value;
  }
}

/** @type {WeakMap<HTMLElement, Slider>} */
const sliders = new WeakMap();

/** @param {import("./main.js").Mount} mount */
export function slider({ parentElement, data }) {
  const made = sliders.get(parentElement) ?? new Slider(parentElement);
  sliders.set(parentElement, made);
  made.update(data);
}

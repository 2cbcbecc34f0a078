/** A wiper's palette. Pointing at a colour lights it; a click, a tap or Enter keeps it lit, and offers to pin it. */

const [FEWEST_COLUMNS, MOST_COLUMNS] = [6, 16];

/** @type {(parent: Element, tag: string, className?: string) => HTMLElement} */
export function child(parent, tag, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

export class Swatches {
  /** @type {Map<string, string>} Each colour's share, by its hex code. */
  shares = new Map();
  /** @type {string[]} */
  pins = [];
  /** @type {Record<string, string>} */
  words = {};
  pointed = "";
  chosen = "";
  columns = FEWEST_COLUMNS;

  /**
   * @param {HTMLElement} parent
   * @param {() => void} changed called when another colour is lit, or none
   */
  constructor(parent, changed) {
    this.changed = changed;
    this.grid = child(parent, "div", "swatches");
    this.grid.role = "group";
    const line = child(parent, "div", "chosen");
    this.text = child(line, "small");
    this.pin = child(line, "button");
    const codeAt = (/** @type {Event} */ event) => /** @type {HTMLElement} */ (event.target).dataset.hex ?? "";
    this.grid.onpointerover = (event) => event.pointerType === "touch" || this.light(codeAt(event), this.chosen);
    this.grid.onpointerleave = () => this.light("", this.chosen);
    this.grid.onclick = (event) => this.light("", codeAt(event) === this.chosen ? "" : codeAt(event));
    this.grid.onkeydown = (event) => this.pressed(event);
    this.pin.onclick = () => {
      this.buttons.find((button) => button.dataset.hex === this.chosen)?.focus();
      setTimeout(() => this.light("", "")); // After the stage has read the button's changes.
    };
  }

  get lit() {
    return this.pointed || this.chosen;
  }

  get buttons() {
    return /** @type {HTMLElement[]} */ ([...this.grid.children]);
  }

  /** @param {import("./wiper.js").Shown} shown */
  show({ shares, pins, words }) {
    Object.assign(this, { shares: new Map(Object.entries(shares)), pins, words });
    while (this.grid.children.length > this.shares.size) this.grid.lastChild?.remove();
    while (this.grid.children.length < this.shares.size) child(this.grid, "button");
    const buttons = this.buttons;
    for (const [at, [code, share]] of [...this.shares].entries()) {
      const pinned = pins.includes(code);
      buttons[at].dataset.hex = code;
      buttons[at].style.setProperty("--colour", code);
      buttons[at].classList.toggle("pinned", pinned);
      buttons[at].ariaLabel = [code, share, ...(pinned ? [words.pinned] : [])].join(", ");
    }
    this.columns = Math.min(MOST_COLUMNS, Math.max(FEWEST_COLUMNS, Math.ceil(Math.sqrt(buttons.length))));
    this.grid.style.setProperty("--columns", `${this.columns}`);
    this.grid.ariaLabel = words.palette;
    if (!this.shares.has(this.pointed)) this.pointed = "";
    if (!this.shares.has(this.chosen)) this.chosen = "";
    this.describe();
  }

  /** @type {(pointed: string, chosen: string) => void} */
  light(pointed, chosen) {
    Object.assign(this, { pointed, chosen });
    this.describe();
    this.changed();
  }

  describe() {
    const { lit, chosen, pins, words, buttons } = this;
    // The palette is one stop for the Tab key.
    const stop = buttons.find((button) => button === document.activeElement || button.dataset.hex === chosen);
    for (const button of buttons) {
      button.ariaPressed = `${button.dataset.hex === chosen}`;
      button.tabIndex = button === (stop ?? buttons[0]) ? 0 : -1;
    }
    this.text.textContent = lit ? `${lit} · ${this.shares.get(lit)}` : words.hint;
    const opaque = chosen.length === "#rrggbb".length;
    this.pin.hidden = !opaque || lit !== chosen;
    this.pin.textContent = pins.includes(chosen) ? words.unpin : words.pin;
    const toggled = pins.includes(chosen) ? pins.filter((code) => code !== chosen) : [...pins, chosen];
    this.pin.dataset.changes = JSON.stringify({ pin: toggled.map((code) => code.slice(1)).join(",") || null });
  }

  /** @param {KeyboardEvent} event */
  pressed(event) {
    if (event.key === "Escape") this.light("", "");
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = this.buttons[this.buttons.indexOf(/** @type {HTMLElement} */ (event.target)) + step];
    next?.focus();
    if (next) this.light("", next.dataset.hex ?? "");
  }
}

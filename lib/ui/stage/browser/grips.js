/** The keyboard's way to drag. Each mark with a handle and a tip has an unseen button, and the arrow keys move it. */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// In pixels, without and with Shift.
const [STEP, STRIDE] = [3, 20];

export class Grips {
  /** @type {HTMLButtonElement[]} */
  buttons = [];
  /** @type {{x: number, y: number} | undefined} Where the keys have put the mark, until the figure shows it there. */
  ahead;

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  get marks() {
    const { data, gestures = {} } = this.chart.figure ?? {};
    return (Object.keys(gestures).length && data?.marks?.filter((mark) => mark.handle && mark.tip)) || [];
  }

  refresh() {
    const { marks } = this;
    for (const button of this.buttons.splice(marks.length)) button.remove();
    for (const [at, mark] of marks.entries()) {
      this.buttons[at] ??= this.button(at);
      this.buttons[at].ariaLabel = mark.tip;
      if (mark.x === this.ahead?.x && mark.y === this.ahead?.y) this.ahead = undefined;
    }
  }

  /** @param {number} at */
  button(at) {
    const button = Object.assign(document.createElement("button"), { className: "ring grip" });
    button.onfocus = () => {
      this.ahead = undefined;
      this.show(at);
    };
    button.onkeydown = (event) => this.press(at, event);
    return this.chart.place.appendChild(button);
  }

  /** Where a mark is within the plot. @type {(at: number) => [number, number]} */
  pixel(at) {
    const { x, y } = this.ahead ?? this.marks[at];
    return [this.chart.view.scale("x")(x), this.chart.view.scale("y")(y)];
  }

  /** Put a mark's button around it. @param {number} at */
  show(at) {
    const { x: clientX, y: clientY } = this.chart.place.getBoundingClientRect();
    const [left, top] = this.chart.hand.pixel({ clientX, clientY });
    const [x, y] = this.pixel(at);
    this.buttons[at].style.translate = `${x - left}px ${y - top}px`;
  }

  /** A held key is one drag, which ends when the key is let go. @type {(at: number, event: KeyboardEvent) => void} */
  press(at, event) {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const { hand, figure, slot } = this.chart;
    const [x, y] = this.pixel(at);
    const [across, down] = ARROWS[event.key].map((way) => way * (event.shiftKey ? STRIDE : STEP));
    this.ahead = hand.place([x + across, y + down]);
    this.show(at);
    const gesture = { ...this.ahead, handle: this.marks[at].handle, gestures: figure?.gestures };
    slot.host.moving(gesture);
    const button = this.buttons[at];
    button.onkeyup = button.onblur = () => {
      button.onkeyup = button.onblur = null;
      slot.host.done(gesture);
    };
  }
}

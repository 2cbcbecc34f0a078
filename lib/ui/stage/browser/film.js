/** Back, Play, Next and a scrubber for a chart that is a film. */

const MILLISECONDS_PER_STEP = 900;

export class FilmControls {
  /** @type {string[]} */
  captions = [];
  step = 0;
  timer = 0;
  root = Object.assign(document.createElement("div"), { className: "film", hidden: true });
  play = document.createElement("button");
  scrubber = Object.assign(document.createElement("input"), { type: "range" });
  caption = Object.assign(document.createElement("p"), { ariaLive: "polite" });

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.words = chart.slot.host.words;
    /** @type {(textContent: string, change: number) => HTMLElement} */
    const stepper = (textContent, change) =>
      Object.assign(document.createElement("button"), { textContent, onclick: () => this.stopAt(this.step + change) });
    this.play.onclick = () => (this.timer ? this.pause() : this.start());
    this.scrubber.oninput = () => this.stopAt(this.scrubber.valueAsNumber);
    this.scrubber.ariaLabel = this.words.step;
    this.pause();
    this.root.append(stepper(this.words.back, -1), this.play, stepper(this.words.next, 1), this.scrubber, this.caption);
  }

  get last() {
    return this.captions.length - 1;
  }

  /** Another film keeps the step, or stays at the end. @param {string[]} captions */
  show(captions) {
    const step = this.step > 0 && this.step === this.last ? Infinity : this.step;
    this.captions = captions;
    this.root.hidden = !captions.length;
    if (!captions.length) return this.root.remove();
    if (!this.root.isConnected) this.chart.place.prepend(this.root);
    this.scrubber.max = `${this.last}`;
    this.note(step);
  }

  /** @param {number} step */
  note(step) {
    this.step = Math.min(Math.max(step, 0), this.last);
    this.scrubber.value = `${this.step}`;
    this.caption.textContent = this.captions[this.step];
  }

  /** @param {number} step */
  go(step) {
    this.note(step);
    this.chart.view?.signal("frame", this.step).runAsync();
    if (this.step === this.last) this.pause();
  }

  /** @param {number} step */
  stopAt(step) {
    this.pause();
    this.go(step);
  }

  start() {
    this.timer = setInterval(() => this.go(this.step + 1), MILLISECONDS_PER_STEP);
    this.play.textContent = this.words.pause;
    this.go(this.step === this.last ? 0 : this.step + 1);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.play.textContent = this.words.play;
  }
}

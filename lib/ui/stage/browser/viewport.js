/** Which part of a picture is in view. Scales are CSS pixels for each of the picture's. */

const MOST_SCALE = 32;

/** @typedef {[number, number]} Pair */

/** @type {(value: number, low: number, high: number) => number} */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

export class Viewport {
  /** @type {Pair} The size of the view. */
  room = [1, 1];
  /** @type {number | undefined} None while the whole picture is fitted to the view. */
  chosen;
  /** In a talk, size matters more than equal pixels. */
  fills = false;

  /** @param {Pair} size of the picture */
  constructor(size) {
    this.size = size;
    this.centre = size.map((side) => side / 2);
  }

  /** A small picture grows by a whole factor, so that its pixels stay equal. */
  get fitted() {
    const scale = Math.min(this.room[0] / this.size[0], this.room[1] / this.size[1]);
    return scale > 1 && !this.fills ? Math.floor(scale) : scale;
  }

  get scale() {
    return this.chosen ?? this.fitted;
  }

  /** Whether some of the picture lies outside the view. */
  get cropped() {
    return this.size.some((side, axis) => side * this.scale > this.room[axis] + 1);
  }

  /** Where the picture's top left corner is in the view. */
  get origin() {
    return this.size.map((side, axis) => {
      const [room, length] = [this.room[axis], side * this.scale];
      const wanted = room / 2 - this.centre[axis] * this.scale;
      return Math.round(length < room ? (room - length) / 2 : clamp(wanted, room - length, 0));
    });
  }

  /** The pixels in view: left, top, right and bottom. */
  get box() {
    const { origin, scale, room, size } = this;
    const first = origin.map((at) => Math.max(0, Math.floor(-at / scale)));
    const last = origin.map((at, axis) => Math.min(size[axis], Math.ceil((room[axis] - at) / scale)));
    return [...first, ...last];
  }

  /** @param {number[]} by how far the picture moves in the view */
  pan(by) {
    const { scale, room } = this;
    this.centre = this.size.map((side, axis) => {
      const half = Math.min(side, room[axis] / scale) / 2;
      return clamp(this.centre[axis] - by[axis] / scale, half, side - half);
    });
  }

  /** Zoom so that what is at a place in the view stays there. @type {(scale: number, place?: number[]) => void} */
  zoomTo(scale, place = this.room.map((side) => side / 2)) {
    const before = this.scale;
    const after = clamp(scale, Math.min(1, this.fitted), Math.max(MOST_SCALE, this.fitted));
    this.chosen = after === this.fitted ? undefined : after;
    this.pan(place.map((at, axis) => (at - this.room[axis] / 2) * (1 - after / before)));
  }

  /** To the next power of two, at which pixels are even. @type {(direction: number, place?: number[]) => void} */
  step(direction, place) {
    const power = Math.log2(this.scale);
    this.zoomTo(2 ** (direction > 0 ? Math.floor(power + 1.2) : Math.ceil(power - 1.2)), place);
  }
}

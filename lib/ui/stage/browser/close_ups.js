/** Fetches the part of a large picture that a wiper has in view. See `_serve_close_ups` in images.py. */

import { bytesOf } from "./parts.js";

/**
 * @typedef {{key: string, box: number[], size: number[]}} Wish
 * @typedef {Wish & {before: ImageBitmap, after: ImageBitmap, entries: ImageBitmap}} CloseUp
 */

// A view that is still moving asks for nothing.
const REST_MILLISECONDS = 120;

/** @type {import("./main.js").Mount | undefined} */
let server;
/** @type {{wish: Wish, receive: (closeUp: CloseUp) => void} | undefined} */
let waiting;
let [timer, asked] = [0, 0];

function ask() {
  if (waiting && waiting.wish.key === server?.data.key) {
    server.setStateValue("report", { ...waiting.wish, number: ++asked });
  }
}

/** Ask for a close-up, in place of any that has not come yet. @param {typeof waiting} order */
export function order(order) {
  waiting = order;
  clearTimeout(timer);
  timer = setTimeout(ask, REST_MILLISECONDS);
}

/** @param {import("./main.js").Mount} mount */
export function closeUps(mount) {
  server = mount;
  const { reply } = mount.data;
  // A run of the whole page answers nothing, and may have swallowed a request.
  if (!reply) ask();
  else {
    const images = reply.images.map((/** @type {string} */ png) => createImageBitmap(new Blob([bytesOf(png)])));
    Promise.all(images).then(([before, after, entries = after]) => {
      if (waiting?.wish.key === reply.key) waiting?.receive({ ...reply, before, after, entries });
    });
  }
}

/** Asks the server for frames, one request at a time. See prefetching.py. */

import { showValue } from "./address.js";
import { flush, isHeard, tell } from "./messages.js";
import { unpacked } from "./parts.js";
import { follow, framesOf, isWaiting, panelOnStage, refresh } from "./player.js";

/** @typedef {import("./player.js").Stop} Stop */

// The page gets this long to itself before frames are fetched unasked.
const PAUSE_MILLISECONDS = 250;
// A request that a newer run of the page has swallowed is made again after this long.
const RETRY_MILLISECONDS = 2000;

/** @type {import("./main.js").Mount | null} */
let current = null;
/** @type {Stop | {gesture: object} | null} */
let wanted = null;
/** @type {{number: number, about: any, panel: any} | null} `panel` keeps the parts that the server will leave out. */
let underWay = null;
/** @type {Set<string>} The rows for which the server will send no more. */
const complete = new Set();
/** @type {Map<string, number>} How much has come for each row. */
const received = new Map();
/** @type {WeakSet<object>} The frames that lack a slow part, which the page adds on release. */
const unfinished = new WeakSet();
let count = 0;
let timer = 0;

/** Fetch the frames around a slider's stop, or the frame for a drag, or nothing. @param {typeof wanted} about */
export function ask(about) {
  flush(about && "id" in about ? about.id : undefined); // Its frames depend on the other sliders.
  wanted = about;
  if (!underWay) send();
}

function send() {
  clearTimeout(timer);
  underWay = null;
  const stop = wanted && "row" in wanted ? wanted : null;
  const have = stop ? [...framesOf(stop.row).keys()] : [];
  const done = stop && complete.has(stop.row) && have.includes(stop.value);
  document.body.dataset.prefetching = current && wanted && !done ? "asking" : "idle";
  if (!current || !wanted || done) return;
  underWay = { number: ++count, about: wanted, panel: panelOnStage() };
  const bytes = (stop && have.length && received.get(stop.row)) || 0;
  const parts = underWay.panel?.names ?? [];
  current.setStateValue("report", { ...wanted, have, bytes, parts, number: count, screen: current.data.screen });
  timer = setTimeout(send, RETRY_MILLISECONDS);
}

/**
 * Let go of a slider whose frame is on the stage, if it changes nothing else. The server hears of it with the user's
 * next action. Returns the message's number, or 0 if the page must run.
 * @param {Stop} stop
 */
export function takesAlone({ id, row, value }) {
  const frame = framesOf(row).get(value);
  if (!current?.data.alone.includes(id) || !isHeard() || !frame || unfinished.has(frame)) return 0;
  showValue(id, value);
  return tell("type", { id, text: value }, id);
}

/** @type {(frame: any, parts: Record<string, string>) => Promise<import("./player.js").Frame>} */
async function opened({ head, body, whole }, parts) {
  const frame = {
    head: await unpacked({ html: head, figures: [], images: [] }, {}),
    body: await unpacked(body, parts),
  };
  if (!whole) unfinished.add(frame);
  return frame;
}

/**
 * The next place is asked for before this one is drawn, so that the two overlap.
 * @type {(reply: any, about: any) => Promise<void>}
 */
async function takeDrag({ frames, parts, done }, about) {
  if (done && wanted === about) wanted = null;
  if (frames.drag) opened(frames.drag, parts).then(follow);
}

/** @type {(reply: any, about: any) => Promise<void>} */
async function takeRow({ frames, parts, done }, about) {
  const row = framesOf(about.row);
  const before = row.size ? (received.get(about.row) ?? 0) : 0;
  received.set(about.row, before + Object.values(parts).join("").length);
  if (!row.size) complete.delete(about.row); // The player may have dropped it.
  const opening = Object.entries(frames).map(async ([value, frame]) =>
    row.set(value, frame && (await opened(frame, parts))),
  );
  await Promise.all(opening);
  if (done) complete.add(about.row);
  if (isWaiting()) refresh();
}

/** @param {import("./main.js").Mount} mount */
export function prefetching(mount) {
  const { reply, screen, first } = mount.data;
  const renewed = current?.data.screen !== screen;
  current = mount;
  if (renewed) {
    flush();
    clearTimeout(timer);
    underWay = null;
    if (!document.body.classList.contains("stage-in-hand") || !wanted) wanted = first;
    document.body.dataset.prefetching = wanted ? "asking" : "idle";
    timer = setTimeout(send, PAUSE_MILLISECONDS);
  } else if (underWay && reply?.number === underWay.number) {
    const request = underWay;
    clearTimeout(timer);
    const take = request.about.gesture ? takeDrag : takeRow;
    take(reply, request.about).finally(() => underWay === request && send());
  }
  return () => {
    if (current?.parentElement !== mount.parentElement) return;
    current = null;
    send();
  };
}

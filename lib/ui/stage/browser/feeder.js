/** Asks the server for frames, one request at a time. See feeder.py. */

import { acknowledge, post, useCourier } from "./keeper.js";
import { unpacked } from "./parts.js";
import { follow, framesOf, isWaiting, keep, panelOnStage, refresh } from "./player.js";
import { renewSliders } from "./slider.js";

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
let count = 0;
let timer = 0;

/** Fetch the frames around a slider's stop, or the frame for a drag, or nothing. @param {typeof wanted} about */
export function ask(about) {
  wanted = about;
  if (!underWay) send();
}

function send() {
  clearTimeout(timer);
  underWay = null;
  const stop = wanted && "row" in wanted ? wanted : null;
  const have = stop ? [...framesOf(stop.row).keys()] : [];
  const done = stop && complete.has(stop.row) && (have.includes(stop.value) || current?.data.large);
  document.body.dataset.feeder = current && wanted && !done ? "asking" : "idle";
  if (!current || !wanted || done) return;
  underWay = { number: ++count, about: wanted, panel: panelOnStage() };
  const bytes = (stop && have.length && received.get(stop.row)) || 0;
  const request = {
    ...wanted,
    ...post(),
    have,
    bytes,
    parts: underWay.panel?.names ?? [],
    number: count,
    screen: current.data.screen,
  };
  current.setStateValue("report", request);
  timer = setTimeout(send, RETRY_MILLISECONDS);
}

/** Carry the release of a slider whose frame is on the stage, if it changes nothing else. @param {any} message */
function carry({ id, row }) {
  if (!current || !row || !current.data.alone.includes(id)) return false;
  current.setStateValue("report", post());
  return true;
}

/** @type {(frame: any, parts: Record<string, string>) => Promise<import("./player.js").Frame>} */
async function opened({ head, body }, parts) {
  return { head: await unpacked({ html: head, figures: [], images: [] }, {}), body: await unpacked(body, parts) };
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
export function feeder(mount) {
  const { reply, screen, first, heard, stops } = mount.data;
  const renewed = current?.data.screen !== screen;
  current = mount;
  useCourier(carry);
  if (renewed && stops) {
    acknowledge(heard);
    keep(heard, stops);
    renewSliders();
  }
  if (renewed) {
    clearTimeout(timer);
    underWay = null;
    if (!document.body.classList.contains("stage-in-hand") || !wanted) wanted = first;
    document.body.dataset.feeder = wanted ? "asking" : "idle";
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

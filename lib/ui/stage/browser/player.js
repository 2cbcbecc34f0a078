/**
 * Decides which frame is on the stage: the server's, or one that was sent ahead for the value in the user's hand.
 * Where that value has no frame yet, the last one stays and is marked as waiting.
 */

import { unpacked } from "./parts.js";
import { Slot } from "./slot.js";

/**
 * @typedef {import("./parts.js").Panel} Panel
 * @typedef {Record<string, Panel>} Frame A panel for the "head" and one for the "body".
 * @typedef {{id: string, row: string, value: string}} Stop A slider, the name of its row of frames, and a value.
 * @typedef {object} Transport How the player reaches the server, or what stands in for it.
 * @property {(about: Stop | {gesture: object} | null) => void} ask for frames
 * @property {(kind: string, details: any) => number} tell of an action, and get the number of its message
 * @property {(stop: Stop) => number} takesAlone a release that needs no answer: the same number, or else 0
 */

/** @type {Transport} */
export let transport;

/** @param {Transport} given */
export function connect(given) {
  transport = given;
}

const MOST_ROWS = 4;

/**
 * Each slot with its name, the panel that the server last sent it, and the last message that the server had heard.
 * While a panel moves to another place on the page, two slots have one name, and Streamlit serves them in any order.
 * @type {Map<Slot, {name: string, panel?: Panel, heard?: number}>}
 */
const slots = new Map();
/** @type {Map<string, Map<string, Frame | null>>} By row and value. Null is a stop that has no frame. */
const rows = new Map();
/** @type {Stop | "drag" | null} What the user holds, or has let go of without an answer yet. */
let hand = null;
let held = false;
/** The number of the last message that changes the screen. A screen from before it is out of date. */
let awaited = 0;
/** The id of the slider that sent that message, if one did. */
let changing = "";
/** The slider was let go with no need of the server, so its frame stays as the screen. */
let alone = false;
/** How many panels are being unpacked or drawn. */
let drawing = 0;
let waiting = false;

const inHand = () => hand !== null && !alone;

/** The newest slot of this name. @param {string} name */
const named = (name) => [...slots.keys()].findLast((slot) => slots.get(slot)?.name === name);

/** @param {string} row */
export function framesOf(row) {
  const frames = rows.get(row) ?? new Map();
  rows.delete(row);
  rows.set(row, frames);
  for (const old of [...rows.keys()].slice(0, -MOST_ROWS)) rows.delete(old);
  return frames;
}

/** Do some drawing. The page's `data-stage` says when all of it is done. @param {() => Promise<unknown>} work */
async function draw(work) {
  drawing++;
  document.body.dataset.stage = "drawing";
  try {
    await work();
  } finally {
    if (--drawing === 0) document.body.dataset.stage = waiting ? "waiting" : inHand() ? "playing" : "settled";
  }
}

/**
 * Show a frame, or what the server sent. Without either, the last stays and is marked.
 * @param {Frame | "served" | null | undefined} frame
 */
function put(frame) {
  waiting = !frame;
  for (const slot of slots.keys()) slot.root.ariaBusy = `${waiting}`;
  const show = (/** @type {Slot} */ slot, /** @type {Panel | undefined} */ panel) => panel && slot.show(panel);
  return draw(() =>
    Promise.all([...slots].map(([slot, { name, panel }]) => show(slot, frame === "served" ? panel : frame?.[name]))),
  );
}

/** Advice comes and goes above the picture. That must not move a dragged mark, nor make a played picture jump about. */
function steadyHead() {
  const head = named("head")?.root;
  if (!head) return;
  const height = inHand() ? `${head.getBoundingClientRect().height}px` : "";
  const dragged = hand === "drag";
  Object.assign(head.style, { minHeight: height, maxHeight: dragged ? height : "", overflow: dragged ? "hidden" : "" });
}

/** Show the frame for what the user holds, or else the server's. */
export function refresh() {
  const answered = [...slots.values()].every(({ heard }) => heard === undefined || heard >= awaited);
  if (!held && answered) hand = null;
  document.body.classList.toggle("stage-in-hand", inHand());
  steadyHead();
  if (hand === "drag") return;
  if (hand && !answered && hand.id !== changing) return put(null); // Its frames are about to change.
  if (hand) return put(framesOf(hand.row).get(hand.value));
  return put("served");
}

/** A slider is at this stop. @param {Stop} stop */
export function hold(stop) {
  [hand, held, alone] = [stop, true, false];
  transport.ask(stop);
  refresh();
}

/**
 * Let go of a slider or a mark, and tell the server. Returns the message's number.
 * @type {(kind: string, details: Record<string, any>) => number}
 */
export function release(kind, details) {
  const stop = hand !== "drag" && hand?.id === details.id && hand?.value === details.text ? hand : null;
  held = false;
  changing = details.id ?? "";
  const number = stop && !waiting ? transport.takesAlone(stop) : 0;
  alone = number > 0;
  awaited = number || transport.tell(kind, details);
  if (alone) draw(async () => refresh()?.then(refitAll));
  return awaited;
}

/** The frame for a place that a dragged mark has passed. @param {Frame} frame */
export function follow(frame) {
  if (hand === "drag") put(frame);
}

/** @param {MouseEvent} event */
function clicked({ target }) {
  const button = /** @type {HTMLElement} */ (target);
  if (button.dataset.changes) button.closest("[data-assumed]")?.removeAttribute("open");
  if (button.dataset.changes) transport.tell("set", { changes: JSON.parse(button.dataset.changes) });
}

/** @type {WeakMap<HTMLElement, Slot>} */
const mounted = new WeakMap();

/** @param {import("./main.js").Mount} mount */
function slotOf({ parentElement, data }) {
  const moving = (/** @type {object} */ gesture) => {
    [hand, held, alone] = ["drag", true, false];
    steadyHead();
    transport.ask({ gesture });
  };
  const done = (/** @type {object} */ gesture) => {
    transport.ask(null);
    release("gesture", { gesture });
  };
  const slot = mounted.get(parentElement) ?? new Slot(parentElement, { ...data.host, moving, done });
  mounted.set(parentElement, slot);
  if (slot.host.subject !== data.host.subject) for (const chart of slot.charts.values()) chart.hand.unzoom();
  Object.assign(slot.host, data.host);
  slot.root.onclick = clicked;
  slot.root.dataset.waiting = slot.host.words.waiting;
  return slot;
}

/** @param {Slot} slot */
function refit(slot) {
  for (const chart of slot.charts.values()) chart.fit();
}

/** Not while the user holds something or draws, since the axes would move under the pointer. */
function refitAll() {
  if (!inHand() && !named("body")?.host.tool) [...slots.keys()].forEach(refit);
}

addEventListener("resize", () => [...slots.keys()].forEach(refit));

/** The head or the body of the page's result. @param {import("./main.js").Mount} mount */
export function screen(mount) {
  const { name, panel, parts, heard } = mount.data;
  const slot = slotOf(mount);
  const arrival = unpacked(panel, parts);
  if (!slots.has(slot)) slots.set(slot, { name });
  slot.root.classList.add(name);
  slot.root.classList.toggle("roomy", Boolean(slot.host.tool));
  slot.arrival = arrival;
  draw(async () => {
    const ready = await arrival;
    if (!slots.has(slot) || slot.arrival !== arrival) return;
    slots.set(slot, { name, panel: ready, heard });
    // A slot that is new has nothing to keep showing.
    if (!slot.html) await slot.show(ready);
    await refresh();
    refitAll();
  });
  return () => {
    slot.remove();
    slots.delete(slot);
    refresh();
  };
}

/** A panel that no slider plays. @param {import("./main.js").Mount} mount */
export function still(mount) {
  const slot = slotOf(mount);
  draw(async () => {
    await slot.show(await unpacked(mount.data.panel, mount.data.parts));
    refit(slot);
  });
  return () => slot.remove();
}

/** Whether the value in the user's hand still lacks its frame. */
export function isWaiting() {
  return waiting;
}

/** The server need not send the parts of this panel again. */
export function panelOnStage() {
  return [...slots.values()].findLast(({ name }) => name === "body")?.panel;
}

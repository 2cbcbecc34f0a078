/** Carries what the user does to the server, each once and in order, and keeps what comes back. See messages.py. */

import * as address from "./address.js";
import * as storage from "./storage.js";

const NARROW = matchMedia("(max-width: 768px)");
// Typing is stored at once. The page follows this much later.
const TYPING_MILLISECONDS = 300;

/** @type {import("./main.js").Mount | undefined} */
let current;
/** @type {any[]} The messages that the server has not acknowledged. */
let outbox = [];
/** The numbers of the last message that was made, sent and acknowledged. */
let [made, sent, heard] = [0, 0, 0];
/** The control that made the messages which are not sent yet. */
let owner = "";
/** @type {object | null} What the browser has stored, until the server has taken it up. */
let hello = null;
/** @type {object | null} The screen as of `heard`. At first, the one from before a reload. */
let screen = history.state?.screen ?? null;

/**
 * Tell the server something. Returns the message's number.
 * With `lazyOwner`, the message waits until the user turns to anything but that control, or the server speaks.
 * @type {(kind: string, details?: object, lazyOwner?: string) => number}
 */
export function tell(kind, details = {}, lazyOwner = "") {
  outbox.push({ ...details, kind, number: ++made, on: current?.data.on });
  owner = lazyOwner;
  if (!lazyOwner) send();
  return made;
}

function send() {
  sent = made;
  document.body.dataset.messages = "sending";
  const { canStore } = storage;
  current?.setStateValue("report", {
    visit: current.data.id,
    messages: outbox,
    hello,
    token: storage.token(),
    canStore,
  });
}

/** Send the messages that wait, unless they are this control's own. @param {string} [control] */
export function flush(control) {
  if (made > sent && control !== owner) send();
}

/** Whether the server has acted on all that was sent. */
export const isHeard = () => heard >= sent && !hello;

/** @type {(key: string, elsewhere: boolean) => void} */
function written(key, elsewhere) {
  outbox = outbox.filter((message) => message.number <= sent || message.key !== key);
  tell("write", { key, value: storage.read(key), elsewhere }, key);
  document.body.dataset.messages = "sending";
  setTimeout(flush, TYPING_MILLISECONDS);
}

function fillBoxes() {
  for (const box of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("label > [data-owner]"))) {
    const text = storage.read(box.dataset.owner ?? "") ?? "";
    if (box.value !== text) box.value = text;
  }
}

/** A box for one written entry. @param {import("./main.js").Mount} mount */
export function textBox({ parentElement, data }) {
  if (!parentElement.querySelector("label")) {
    const tag = data.lines > 1 ? "textarea" : "input";
    parentElement.insertAdjacentHTML("afterbegin", `<label class="stage-text"><span></span><${tag}></${tag}></label>`);
  }
  const [caption, box] = /** @type {NodeListOf<HTMLInputElement>} */ (parentElement.querySelectorAll("label > *"));
  caption.textContent = data.label;
  Object.assign(box, { maxLength: data.most, rows: data.lines, placeholder: data.placeholder, ariaLabel: data.label });
  box.dataset.owner = data.key;
  box.oninput = () => {
    storage.write(data.key, box.value);
    written(data.key, false);
  };
  fillBoxes();
}

/** A presenter's clicker sends PageDown and PageUp, whatever has the focus. @param {KeyboardEvent} event */
function presentersKey(event) {
  if (!current?.data.presenting || event.ctrlKey || event.altKey || event.metaKey) return;
  const closesSomething = document.querySelector('[data-testid="stPopoverBody"], [role="listbox"]');
  if (event.key === "Escape" && !closesSomething && !event.isComposing) tell("leave");
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) tell("turn", { by });
}

function listen() {
  addEventListener("keydown", presentersKey, true);
  for (const kind of ["pointerdown", "keydown", "click", "input", "change", "drop"]) {
    const control = (/** @type {any} */ { target }) => target.closest?.("[data-owner]")?.dataset.owner;
    addEventListener(kind, (event) => flush(control(event)), true);
  }
  // The second half of a double click would hit the button that has moved into the first one's place.
  const once = (/** @type {any} */ event) => event.detail > 1 && event.target.closest('[class*="st-key-remove-"]');
  addEventListener("click", (event) => once(event) && event.stopPropagation(), true);
  address.watch(tell);
  storage.watch((key) => {
    written(key, true);
    fillBoxes();
  });
  NARROW.onchange = () => tell("resize", { narrow: NARROW.matches });
  // After a lost connection Streamlit keeps showing a page that the server may no longer know. Ask for it again.
  const app = /** @type {HTMLElement} */ (document.querySelector("[data-test-connection-state]"));
  const wake = () => app.dataset.testConnectionState === "CONNECTED" && tell("wake");
  new MutationObserver(wake).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

/** @param {import("./main.js").Mount} mount */
export function messages(mount) {
  const [before, { data }] = [current, mount];
  current = mount;
  if (before?.data.id !== data.id) {
    const [written, { tab }] = [storage.readAll(), storage];
    const knowsMore = screen || tab || Object.keys(written).length || data.needs_greeting;
    hello = knowsMore ? { tab, written, screen, heard } : null;
    if (data.narrow !== NARROW.matches) tell("resize", { narrow: NARROW.matches });
    else if (hello) send();
  }
  if (!before) listen();
  if (data.greeted) hello = null;
  if (!hello) keep(data);
  if (before && before.parentElement !== mount.parentElement && !isHeard()) send();
  document.body.dataset.messages = outbox.length || hello || data.astray ? "sending" : "idle";
  flush();
}

/** Store the work, and show its address once it holds all that the user has done. @param {any} data */
function keep(data) {
  const couldStore = storage.canStore;
  ({ heard, screen } = data);
  outbox = outbox.filter((message) => message.number > heard);
  const newer = outbox.map((message) => message.key);
  storage.store(data, newer);
  fillBoxes();
  if (couldStore && !storage.canStore) tell("wake");
  if (outbox.some(({ kind }) => kind !== "write")) return;
  address.show(data.address, screen);
  if (data.astray) address.leadStreamlit();
}

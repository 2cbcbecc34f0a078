/** Keeps the visit in this tab's storage, and carries messages to the server. See keeper.py. */

const STORAGE_KEY = "fitscope-visit";
// A message that the courier has not had acknowledged by then goes the usual way.
const COURIER_MILLISECONDS = 3000;
const NARROW = matchMedia("(max-width: 768px)");

/** @type {import("./main.js").Mount} */
let current;
/** @type {{number: number, kind: string}[]} The messages that the server has not acknowledged. */
let outbox = [];
let sent = 0;
let greetedSession = "";
let lastRedirect = "";
/** @type {{token: string, notes: object} | null} Stands in where the browser forbids storage. */
let unstored = null;
/** @type {(message: any) => boolean} Takes a message that the server may deal with without running the page. */
let courier = () => false;
let overdue = 0;

/**
 * Tell the server something. It acts on each message once, in order. Returns the message's number.
 * @param {string} kind
 * @param {object} [details]
 */
export function tell(kind, details = {}) {
  const message = { ...details, kind, number: ++sent };
  outbox.push(message);
  clearTimeout(overdue);
  if (courier(message)) overdue = setTimeout(() => outbox.length && send(), COURIER_MILLISECONDS);
  else send();
  return sent;
}

function send() {
  current.setStateValue("report", post());
}

/** The messages that wait for the server. */
export function post() {
  return { session: current.data.session, messages: outbox };
}

/** @param {typeof courier} carry */
export function useCourier(carry) {
  courier = carry;
}

/** The server has dealt with the messages up to this one. @param {number} number */
export function acknowledge(number) {
  outbox = outbox.filter((message) => message.number > number);
}

/** @returns {{token: string, notes: object} | null} */
function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    return unstored;
  }
}

/** @param {{token: string, notes: object}} visit */
function remember({ token, notes }) {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ token, notes }));
  } catch {
    unstored = { token, notes };
  }
}

/**
 * Correct the link in place. If the server did it, Streamlit could file it under the page that is being left.
 * @param {{path: string, query: string}} target
 */
function redirect({ path, query }) {
  if (location.pathname.split("/").pop() !== path) {
    if (current.data.redirect) setTimeout(() => current.data.redirect && redirect(current.data.redirect), 10);
    return;
  }
  history.replaceState({}, "", `${location.pathname}?${query}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** After a lost connection Streamlit keeps showing a page that the server may no longer know. Ask for it again. */
function wakeOnReconnect() {
  const app = /** @type {HTMLElement} */ (document.querySelector("[data-test-connection-state]"));
  const wake = () => app.dataset.testConnectionState === "CONNECTED" && tell("wake");
  new MutationObserver(wake).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

/** @param {import("./main.js").Mount} mount */
export function keeper(mount) {
  const { data } = mount;
  if (!current) {
    wakeOnReconnect();
    NARROW.onchange = () => tell("resize", { narrow: NARROW.matches });
  }
  const renewed = current?.data.session !== data.session;
  const remounted = current?.parentElement !== mount.parentElement;
  current = mount;
  const unheard = outbox.filter((message) => message.number > data.acknowledged);
  outbox = renewed ? [] : unheard;
  if (remounted && outbox.length) send();

  const before = remembered();
  const returning = before !== null && !data.greeted && (renewed || before.token !== data.token);
  if ((returning || (data.asked && !data.greeted)) && greetedSession !== data.session) {
    greetedSession = data.session;
    tell("hello", before ?? { token: "" });
  } else if (data.greeted || greetedSession !== data.session) {
    remember(data);
  }
  if (renewed && sent > data.acknowledged && !outbox.length) tell("wake"); // The stage waits to be heard.
  // What the user did while the connection was down is for the new session.
  for (const old of renewed ? unheard : []) {
    if (!["hello", "wake"].includes(old.kind)) tell(old.kind, { ...old, row: undefined });
  }
  if (renewed && data.narrow !== NARROW.matches) tell("resize", { narrow: NARROW.matches });

  const turn = `${data.session}/${data.redirect?.run}`;
  if (data.redirect && turn !== lastRedirect) {
    lastRedirect = turn;
    redirect(data.redirect);
  }
}

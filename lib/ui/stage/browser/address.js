/** The only writer of the address. It shows the work's screen, and reports links, Back and Forward as actions. */

const BASE = new URL("../../", import.meta.url);
const [push, replace] = [history.pushState.bind(history), history.replaceState.bind(history)];
// Streamlit would write the address too, and a late answer of the server could then undo Back.
history.pushState = history.replaceState = () => {};
/** The user has come to this entry of the history, so the next address corrects it and is no new entry. */
let arrived = true;

/** @param {URL | Location} url */
function screenAt({ pathname, search }) {
  const query = new URLSearchParams(search);
  const names = [...query.keys()].filter((name) => !name.startsWith("embed"));
  const params = Object.fromEntries(names.map((name) => [name, query.getAll(name)]));
  return { path: pathname.slice(BASE.pathname.length).replace(/\/$/, "") || "home", params, files: {} };
}

/** The same for two screens that differ only in the order of their parameters. @param {any} screen */
const spelled = (screen) => JSON.stringify([screen?.path, screen?.files, Object.entries(screen?.params ?? {}).sort()]);

/** An entry keeps its whole screen, since an address may be shortened. @type {(address: string, screen: any) => void} */
export function show(address, screen) {
  const url = new URL(`.${address}`, BASE);
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name.startsWith("embed")) url.searchParams.append(name, value);
  }
  if (spelled(screen) !== spelled(history.state?.screen)) (arrived ? replace : push)({ screen }, "", url);
  arrived = false;
  // Community Cloud has the app in a frame, and copies its address from this message.
  if (parent !== window)
    parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: url.search }, "*");
}

/** Show a slider's value before the server has heard of it. @type {(id: string, text: string) => void} */
export function showValue(id, text) {
  const [query, { screen }] = [new URLSearchParams(location.search), structuredClone(history.state)];
  query.set(id, text);
  screen.params[id] = [text];
  for (const name of ["embed", "embed_options"]) query.delete(name);
  show(`/${screen.path}?${query}`, screen);
}

/** Have Streamlit take up the page that the address names. */
export function leadStreamlit() {
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {(kind: string, details: object) => void} tell */
export function watch(tell) {
  /** @param {PopStateEvent} event */
  const travelled = ({ isTrusted, state }) => {
    if (!isTrusted) return;
    arrived = true;
    tell("open", { screen: state?.screen ?? screenAt(location) });
  };
  /** @param {MouseEvent} event */
  const clicked = (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[href]:not([download], [target=_blank])");
    const url = link && new URL(link.getAttribute("href") ?? "", BASE);
    if (!url?.href.startsWith(BASE.href) || url.hash) return;
    // Streamlit would open even such a click in this tab.
    if (event.ctrlKey || event.metaKey || event.shiftKey) return event.stopPropagation();
    event.preventDefault();
    tell("go", { screen: screenAt(url) });
  };
  addEventListener("popstate", travelled, true);
  addEventListener("click", clicked, true);
  // The user may have followed a link before this script came.
  const moved = performance.getEntriesByType("navigation")[0]?.name !== location.href;
  if (moved && !history.state?.screen) tell("go", { screen: screenAt(location) });
}

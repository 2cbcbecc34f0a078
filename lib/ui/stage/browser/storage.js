/** What the browser keeps: the written entries for all tabs, and the rest of the work for this one. */

// The version is that of data/work.schema.json.
const PREFIX = "fitscope/1/";
const [ENTRY, TAB, TOKEN] = ["entry/", "tab", "token"].map((name) => PREFIX + name);

/** @type {Map<string, string>} As JSON. This copy also stands in where storage is full or forbidden. */
const entries = new Map();
export let canStore = true;

/** @type {<T>(use: () => T) => T | undefined} */
function tried(use) {
  try {
    return use();
  } catch (error) {
    if (error instanceof DOMException) canStore = false;
  }
}

for (const [key, json] of tried(() => Object.entries(localStorage)) ?? []) {
  if (key.startsWith(ENTRY)) entries.set(key.slice(ENTRY.length), json);
}

/** @param {string} key */
export const read = (key) => tried(() => JSON.parse(entries.get(key) ?? "null")) ?? null;
export const readAll = () => Object.fromEntries([...entries.keys()].map((key) => [key, read(key)]));
export const token = () => tried(() => localStorage.getItem(TOKEN));
export let tab = tried(() => JSON.parse(sessionStorage.getItem(TAB) ?? "null"));

/** Each entry has a key of its own, so that two tabs never overwrite each other. @type {(key: string, value: any) => void} */
export function write(key, value) {
  const json = JSON.stringify(value ?? null);
  if (json === JSON.stringify(read(key))) return;
  if (json === "null") entries.delete(key);
  else entries.set(key, json);
  tried(() => (json === "null" ? localStorage.removeItem(ENTRY + key) : localStorage.setItem(ENTRY + key, json)));
}

/** Store the server's work, but for the entries that it has yet to hear of. @type {(work: any, newer: any[]) => void} */
export function store(work, newer) {
  for (const key of new Set([...entries.keys(), ...Object.keys(work.written)])) {
    if (!newer.includes(key)) write(key, work.written[key]);
  }
  tab = work.tab;
  tried(() => sessionStorage.setItem(TAB, JSON.stringify(tab)));
  if (work.token && !token()) tried(() => localStorage.setItem(TOKEN, work.token));
}

/** @param {(key: string) => void} then is told of each entry that another tab changes */
export function watch(then) {
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(ENTRY)) return;
    if (newValue) entries.set(key.slice(ENTRY.length), newValue);
    else entries.delete(key.slice(ENTRY.length));
    then(key.slice(ENTRY.length));
  });
}

/** Saves a file that the server has made. It comes with the page, so it never has an address of its own. */

import { tell } from "./keeper.js";
import { bytesOf } from "./parts.js";

const KEEP_MILLISECONDS = 60_000;
const saved = new Set();

/** @param {import("./main.js").Mount} mount */
export function download({ data }) {
  if (saved.has(data.id)) return;
  saved.add(data.id);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytesOf(data.base64)], { type: "application/octet-stream" }));
  link.download = data.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MILLISECONDS);
  tell("saved", { id: data.id });
}

/** Saves a file that the server has made. It comes with the page, in pieces, so it never has an address of its own. */

import { tell } from "./messages.js";
import { bytesOf, saveFile } from "./parts.js";

/** @type {Map<string, {pieces: BlobPart[], bytes: number}>} */
const files = new Map();

/** @param {import("./main.js").Mount} mount */
export function download({ data }) {
  const file = files.get(data.id) ?? { pieces: [], bytes: 0 };
  if (data.start !== file.bytes) return; // This piece has come already.
  const piece = bytesOf(data.base64);
  file.pieces.push(piece);
  file.bytes += piece.length;
  files.set(data.id, file);
  if (file.bytes >= data.size)
    saveFile(new Blob(file.pieces.splice(0), { type: "application/octet-stream" }), data.name);
  tell("saved", { id: data.id, bytes: file.bytes });
}

/** Unpacks what frames.py packs. A panel is unpacked once, ahead of time, so that showing it takes no waiting. */

/**
 * @typedef {Record<string, any>} Row
 * @typedef {{spec: any, data: Record<string, Row[]>, signals: Row, gestures: Row, captions: string[]}} Figure
 * @typedef {{html: string, figures: Figure[], images: HTMLImageElement[], names: string[], keep: object[]}} Panel
 * @typedef {{html: string, figures: any[], images: string[]}} Packed
 */

/** @type {Map<string, WeakRef<Promise<any>>>} Parts by name, for as long as some panel keeps them. */
const known = new Map();
const forgotten = new FinalizationRegistry(
  (/** @type {string} */ name) => known.get(name)?.deref() ?? known.delete(name),
);

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @type {(file: Blob, name: string) => void} */
export function saveFile(file, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} base64 */
export function inflated(base64) {
  return new Response(new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** @param {string} address */
async function loaded(address) {
  const image = new Image();
  image.src = address;
  await new Promise((done) => {
    image.onload = image.onerror = done;
  });
  return image;
}

/** A data set by row. A row's picture is loaded now, since Vega would first paint without it. @param {string} base64 */
async function rowsOf(base64) {
  const columns = Object.entries(await inflated(base64).json());
  /** @type {Row[]} */
  const rows = Array.from(columns[0]?.[1] ?? [], () => ({}));
  for (const [name, values] of columns) {
    for (let at = 0; at < rows.length; at++) rows[at][name] = values[at];
  }
  for (const row of rows[0]?.url ? rows : []) row.image = await loaded(row.url);
  return rows;
}

/**
 * @param {Packed} packed
 * @param {Record<string, string>} parts those that the browser may not have yet
 * @returns {Promise<Panel>}
 */
export async function unpacked(packed, parts) {
  /** @type {Map<string, Promise<any>>} */
  const used = new Map();
  /** @type {(name: string, unpack: (base64: string) => Promise<any>) => Promise<any>} */
  const part = (name, unpack) => {
    const found = known.get(name)?.deref() ?? unpack(parts[name]);
    known.set(name, new WeakRef(found));
    forgotten.register(found, name);
    used.set(name, found);
    return found;
  };
  const figures = packed.figures.map(async (figure) => {
    const sets = Object.entries(figure.data).map(async ([name, id]) => [name, await part(id, rowsOf)]);
    const spec = await part(figure.spec, (base64) => inflated(base64).json());
    return { ...figure, spec, data: Object.fromEntries(await Promise.all(sets)) };
  });
  const images = packed.images.map((name) => part(name, (base64) => loaded(`data:image/png;base64,${base64}`)));
  return {
    html: packed.html,
    figures: await Promise.all(figures),
    images: await Promise.all(images),
    names: [...used.keys()],
    keep: [...used.values()],
  };
}

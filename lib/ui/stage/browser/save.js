/** Saves a chart as it stands, with its title and legend, in dark ink on white whatever the page's theme. */

import { saveFile } from "./parts.js";

const SVG = "http://www.w3.org/2000/svg";
export const PAPER = { color: "#1d2630", fontFamily: "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif" };
const MARGIN = 14;
const [TITLE_SIZE, TEXT_SIZE, LINE] = [16, 13, 1.45];
const LEAST_WIDTH = 260;
const PNG_SCALE = 2;

/** @typedef {{text: string, colour?: string}[]} Phrase Words that stay together on one line. */

/**
 * The page's title, then the heading or the caption above the chart, or else the name of its card or tab.
 * @param {HTMLElement} place
 */
function titleOf(place) {
  const page = (place.closest("article") ?? document).querySelector("h1, h2")?.textContent;
  const before = (/** @type {Element} */ heading) =>
    heading.parentElement?.contains(place) && heading.compareDocumentPosition(place) & Node.DOCUMENT_POSITION_FOLLOWING;
  const heading = [...(place.closest(".stage")?.querySelectorAll("h3") ?? [])].findLast(before);
  // A column's first line is the caption of its chart, as the method's link is on the page that compares them.
  const caption = place.closest(".row > div")?.querySelector(":scope > :is(p, .buttons:has(> a)):first-child");
  const tab = document.querySelector('[role="tab"][aria-selected="true"]:not(:first-child)');
  const card = place.closest('[class*="st-key-still-"]')?.parentElement?.querySelector("strong");
  const name = (heading ?? caption ?? card ?? tab)?.textContent?.replace(/ →$/, "");
  return [page, name].filter(Boolean).join(" · ");
}

/** The keys of the legend that `markup.legend` wrote above the chart. @type {(place: HTMLElement) => Phrase[]} */
function legendOf(place) {
  const legend = place.previousElementSibling;
  return [...(legend?.matches(".fitscope-legend") ? legend.children : [])].map(({ firstChild, lastChild }) => [
    { text: firstChild?.textContent ?? "", colour: /** @type {HTMLElement} */ (firstChild).style.color },
    { text: lastChild?.textContent ?? "" },
  ]);
}

/** @type {(text: string) => Phrase[]} */
function wordsOf(text) {
  return [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)].map((word) => [
    { text: word.segment },
  ]);
}

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>) => Element} */
function added(parent, tag, attributes) {
  const element = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

/** A white page on which text is written from the top. */
class Sheet {
  root = document.createElementNS(SVG, "svg");
  ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  bottom = MARGIN;

  /** @param {number} width between the margins */
  constructor(width) {
    this.width = width;
    added(this.root, "rect", { width: "100%", height: "100%", fill: "white" });
  }

  /** Write on as many lines as it takes. @type {(phrases: Phrase[], size: number, weight?: number) => void} */
  write(phrases, size, weight = 400) {
    this.ruler.font = `${weight} ${size}px ${PAPER.fontFamily}`;
    let [line, used] = [/** @type {Element} */ (this.root), Infinity];
    for (const phrase of phrases) {
      const length = this.ruler.measureText(phrase.map(({ text }) => text).join("")).width;
      if (used + length > this.width) {
        line = added(this.root, "text", { x: MARGIN, y: this.bottom + size, "font-size": size, "font-weight": weight });
        this.bottom += size * LINE;
        used = 0;
      }
      for (const { text, colour } of phrase) (colour ? added(line, "tspan", { fill: colour }) : line).append(text);
      used += length;
    }
  }

  /** Put a drawing below the text. Returns the whole as SVG. @param {Element} drawing */
  finish(drawing) {
    drawing.setAttribute("x", `${MARGIN}`);
    drawing.setAttribute("y", `${Math.ceil(this.bottom)}`);
    const width = Math.ceil(this.width) + 2 * MARGIN;
    const height = Math.ceil(this.bottom + Number(drawing.getAttribute("height"))) + MARGIN;
    const ink = { color: PAPER.color, fill: PAPER.color, "font-family": PAPER.fontFamily };
    for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}`, ...ink })) {
      this.root.setAttribute(name, `${value}`);
    }
    this.root.append(drawing);
    return new XMLSerializer().serializeToString(this.root);
  }
}

/** @type {(text: string) => string} XML cannot hold control characters, or half of an emoji. */
const printable = (text) => text.replace(/[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu, " ");

/** @param {import("./chart.js").Chart} chart */
async function asSvg(chart) {
  const drawing = new DOMParser().parseFromString(printable(await chart.onPaper()), "image/svg+xml").documentElement;
  const sheet = new Sheet(Math.max(Number(drawing.getAttribute("width")), LEAST_WIDTH));
  const keys = legendOf(chart.place).map((key) => [...key, { text: "\u2003" }]);
  sheet.write(wordsOf(titleOf(chart.place)), TITLE_SIZE, 600);
  sheet.write(wordsOf(chart.film.captions[chart.film.step] ?? ""), TEXT_SIZE);
  sheet.write(keys, TEXT_SIZE);
  return printable(sheet.finish(drawing));
}

/** @type {(svg: string) => Promise<Blob>} */
async function asPng(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** @type {(chart: import("./chart.js").Chart, format: string) => Promise<void>} */
async function save(chart, format) {
  const svg = await asSvg(chart);
  const file = format === "png" ? await asPng(svg) : new Blob([svg], { type: "image/svg+xml" });
  const stem = titleOf(chart.place).replace(/[^\p{L}\p{N}]+/gu, "_");
  saveFile(file, `${stem.slice(0, 80)}.${format}`);
}

/** The buttons that save a chart. @param {import("./chart.js").Chart} chart */
export function saveButtons(chart) {
  const bar = Object.assign(document.createElement("div"), { className: "save" });
  for (const format of ["png", "svg"]) {
    const textContent = `↓ ${format.toUpperCase()}`;
    bar.append(Object.assign(document.createElement("button"), { textContent, onclick: () => save(chart, format) }));
  }
  return bar;
}

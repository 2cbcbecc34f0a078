/** The entry point of the component. Python decides everything; these modules show it and report gestures. */

import { closeUps } from "./close_ups.js";
import { download } from "./download.js";
import { messages, tell, textBox } from "./messages.js";
import { connect, screen, still } from "./player.js";
import { ask, prefetching, takesAlone } from "./prefetching.js";
import { slider } from "./slider.js";

/**
 * @typedef {object} Mount What Streamlit hands to a component each time its data changes.
 * @property {any} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 */

/** @type {Record<string, (mount: Mount) => void | (() => void)>} */
const ROLES = { messages, textBox, download, screen, still, slider, prefetching, closeUps };
connect({ ask, tell, takesAlone });

const style = document.createElement("link");
style.rel = "stylesheet";
style.href = new URL("stage.css", import.meta.url).href;
await new Promise((loaded) => {
  style.onload = style.onerror = loaded;
  document.head.append(style);
});

/** @param {Mount} mount */
export default function (mount) {
  const data = mount.data.mount;
  if (!mount.parentElement.isConnected) return;
  const cleanUp = ROLES[data.role]({ ...mount, data });
  // Streamlit also cleans up a mount that newer data has overtaken, though its element stays.
  return () => mount.parentElement.isConnected || cleanUp?.();
}

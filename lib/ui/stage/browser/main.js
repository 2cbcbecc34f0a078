/** The entry point of the component. Each role is drawn by its own module. */

import { download } from "./download.js";
import { keeper } from "./keeper.js";

/**
 * @typedef {object} Mount What Streamlit hands to a component each time its data changes.
 * @property {any} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 */

/** @type {Record<string, (mount: Mount) => void | (() => void)>} */
const ROLES = { keeper, download };

/** @param {Mount} mount */
export default function (mount) {
  return ROLES[mount.data.role](mount);
}

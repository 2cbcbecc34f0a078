/** A button for a point, which goes as soon as the user does something else. */

/**
 * It stands outside the stage's root, since the same click may replace all that is in there.
 * It follows `place`, its top left corner in the window, for as long as there is one.
 * @type {(root: Element, place: (button: HTMLElement) => number[] | undefined, label: string, accept: () => void) => void}
 */
export function offer(root, place, label, accept) {
  const button = Object.assign(document.createElement("button"), { className: "stage-offer", textContent: label });
  const listening = new AbortController();
  const withdraw = () => {
    listening.abort();
    button.remove();
  };
  for (const type of ["pointerdown", "wheel", "keydown"]) {
    const options = { capture: true, passive: true, signal: listening.signal };
    document.addEventListener(type, ({ target }) => target === button || withdraw(), options);
  }
  button.onclick = () => {
    withdraw();
    accept();
  };
  root.after(button);
  const follow = () => {
    const [x, y] = place(button) ?? [];
    button.hidden = x === undefined;
    const left = Math.min(x, innerWidth - button.offsetWidth);
    button.style.translate = `${left}px ${Math.max(0, Math.min(y, innerHeight - button.offsetHeight))}px`;
    if (button.isConnected) requestAnimationFrame(follow);
  };
  follow();
}

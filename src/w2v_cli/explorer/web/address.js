// The part of the address after # holds the whole view, so links and the Back button work.

export function currentAddress() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Record<string, string> | URLSearchParams} values */
export function linkTo(values) {
  return `#${new URLSearchParams(values)}`;
}

/** This view, with some values changed, and seen afresh. @param {Record<string, string | null>} changes */
export function linkWith(changes) {
  const address = currentAddress();
  for (const [name, value] of Object.entries({ at: null, ...changes })) {
    if (value === null) address.delete(name);
    else address.set(name, value);
  }
  return linkTo(address);
}

/** This view, with a mistyped entry put right. @param {string} typed @param {string} entry */
export function linkWithCorrection(typed, entry) {
  const corrected = [...currentAddress()].map(([name, value]) => {
    const parts = value === typed ? [value] : value.split(/(\s*[,，、]\s*)/);
    return [name, parts.map((part) => (part.trim() === typed.trim() ? entry : part)).join("")];
  });
  return linkWith({ ...Object.fromEntries(corrected), at: null });
}

let [step, lastStep] = [-1, 0];
/** By step. @type {number[][]} */
const scrolls = [];
history.scrollRestoration = "manual";

/** Numbers this page's entries in the browser's history, so that its own Back never leaves it.
 * @param {number[]} leftAt How far the last view was scrolled, which a return to it gets back. */
export function noteStep(leftAt) {
  if (step >= 0) scrolls[step] = leftAt;
  const isNew = typeof history.state?.step !== "number";
  step = isNew ? step + 1 : history.state.step;
  lastStep = isNew ? step : Math.max(step, lastStep);
  history.replaceState({ step }, "");
  return {
    hasEarlier: step > 0,
    hasLater: step < lastStep,
    scrolled: isNew ? null : scrolls[step],
  };
}

/** Where the picture was looked at from, if the address says. */
export function shotInAddress() {
  const [x, y, zoom] = (currentAddress().get("at") ?? "").split("_").map(Number);
  return [x, y, zoom].every(Number.isFinite) ? { x, y, zoom } : undefined;
}

/** Moving the picture is no step in the history. @param {import("./camera.js").Shot} shot */
export function rememberShot({ x, y, zoom }) {
  const address = currentAddress();
  address.set("at", [x.toFixed(7), y.toFixed(7), zoom.toFixed(2)].join("_"));
  history.replaceState(history.state, "", linkTo(address));
}

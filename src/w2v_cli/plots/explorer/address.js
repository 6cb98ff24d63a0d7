// The part of the address after # holds the whole view, so links and the Back button work.

export function currentAddress() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Record<string, string> | URLSearchParams} values */
export function linkTo(values) {
  return `#${new URLSearchParams(values)}`;
}

/** This view, with a mistyped word put right. @param {string} typed @param {string} word */
export function linkWithCorrection(typed, word) {
  const address = currentAddress();
  address.delete("at");
  for (const [name, value] of [...address]) {
    const parts = value === typed ? [value] : value.split(/([,\s]+)/);
    address.set(name, parts.map((part) => (part === typed ? word : part)).join(""));
  }
  return linkTo(address);
}

/** Where the picture was looked at from, if the address says. */
export function shotInAddress() {
  const [x, y, zoom] = (currentAddress().get("at") ?? "").split("_").map(Number);
  return [x, y, zoom].every(Number.isFinite) ? { x, y, zoom } : undefined;
}

/** Moving the picture is no step in the history. @param {import("./camera.js").Shot} shot */
export function rememberShot({ x, y, zoom }) {
  const address = currentAddress();
  address.set("at", [x.toFixed(4), y.toFixed(4), zoom.toFixed(2)].join("_"));
  history.replaceState(null, "", linkTo(address));
}

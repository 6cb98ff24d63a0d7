// Words by their cosine with the difference of two means.

import { linkWith } from "./address.js";
import { cannotAnswer, inNewest, listed, quoted, whyMissing } from "./answers.js";
import { cosineWith, isNothing, nearestTo, sumOf } from "./arithmetic.js";
import { noun, partsOf } from "./data.js";
import { usable } from "./entries.js";
import { axisScene, mapScene } from "./scenes.js";
import { splitList } from "./spelling.js";

const TRADES = ["peasant", "worker", "farmer", "teacher", "doctor", "merchant", "banker", "king"];

/** @param {URLSearchParams} address */
function listsOf(address) {
  const [from, to, place] = ["from", "to", "place"].map((name) => address.get(name) ?? "");
  if (from || to || place || usable("poor") < 0 || usable("rich") < 0) return { from, to, place };
  return { from: "poor", to: "rich", place: TRADES.filter((each) => usable(each) >= 0).join(", ") };
}

/** @param {URLSearchParams} address @returns {import("./answers.js").Answer} */
export function axisView(address) {
  const asked = listsOf(address);
  const entries = [asked.from, asked.to, asked.place].map(splitList);
  const [from, to, chosen] = entries.map((list) =>
    [...new Set(list.map(usable))].filter((id) => id >= 0),
  );
  const missing = [...new Set(entries.flat())].filter((typed) => usable(typed) < 0);
  const direction = sumOf(to, from, true);
  if (missing.length && !(from.length && to.length)) return cannotAnswer(missing);
  if (!from.length || !to.length || isNothing(direction)) {
    const note = `Each end is one ${noun} or several, with commas between. The two must differ.`;
    return { heading: "Name the two ends", notes: [note], scene: mapScene() };
  }
  const [position, poles] = [cosineWith(direction), [...from, ...to]];
  // Only on request, since the extremes of some axes are no words to show to a class.
  const extremes = address.has("ends") ? [direction, direction.map((x) => -x)] : [];
  const outermost = extremes
    .flatMap((each) => nearestTo(each, 8, poles.flatMap(partsOf)))
    .map(({ id }) => id);
  const placed = [...new Set([...chosen, ...outermost])];
  const rows = [...new Set(placed.length ? placed : poles)].sort(
    (a, b) => position(a) - position(b),
  );
  const [left, right] = [listed(from), listed(to)];
  const toggle = {
    text: `${extremes.length ? "Hide" : "Also show"} the ${noun}s that lie furthest toward each end`,
    href: linkWith({ ...asked, ends: extremes.length ? null : "" }),
  };
  return {
    heading: `From ${quoted(left)} to ${quoted(right)}`,
    warnings: missing.length
      ? [`Left out: ${missing.map(quoted).join(", ")}.`, ...whyMissing(missing)]
      : [],
    tables: [{ columns: [noun, "position"], rows: rows.map((id) => [[id], position(id)]) }],
    notes: [`A position runs from −1, toward ${quoted(left)}, to +1.${inNewest}`, [toggle, "."]],
    scene: axisScene(position, poles, placed, [left, right]),
    asked,
    about: { from: left, to: right },
    file: `axis ${left} to ${right}`,
  };
}

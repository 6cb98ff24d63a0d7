// a − b + c, as `w2v analogy A B C` ranks it.

import { cannotAnswer, inNewest, quoted } from "./answers.js";
import { cosineWith, nearestTo, squareTo, sumOf } from "./arithmetic.js";
import { noun, partsOf, titleOf, words } from "./data.js";
import { usable } from "./entries.js";
import { mapScene, planePoints } from "./scenes.js";

const EXAMPLES = [
  "king man woman queen",
  "paris france italy rome",
  "father man woman mother",
  "brother he she sister",
  "his he she her",
  "french france germany german",
  "larger large small smaller",
  "years year day days",
  "was is are were",
].map((example) => example.split(" "));

/** The first that this model gets right. */
function workingExample() {
  const example = EXAMPLES.find((each) => {
    const [a, b, c, d] = each.map(usable);
    return Math.min(a, b, c, d) >= 0 && nearestTo(sumOf([a, c], [b]), 1, [a, b, c])[0]?.id === d;
  });
  return example ?? ["", "", ""];
}

/** @param {URLSearchParams} address @returns {import("./answers.js").Answer} */
export function analogyView(address) {
  const given = ["a", "b", "c"].map((name) => address.get(name) ?? "");
  const typed = given.some(Boolean) ? given : workingExample().slice(0, 3);
  const asked = { a: typed[0], b: typed[1], c: typed[2] };
  if (!typed.every(Boolean)) {
    const note = `The step from the first ${noun} to the second is taken again from the third.`;
    return { heading: `Name three ${noun}s`, notes: [note], scene: mapScene() };
  }
  const [a, b, c] = typed.map(usable);
  if (Math.min(a, b, c) < 0)
    return cannotAnswer([...new Set(typed.filter((each) => usable(each) < 0))]);
  const answers = nearestTo(sumOf([a, c], [b]), 10, [a, b, c].flatMap(partsOf));
  if (!answers.length) {
    return { heading: `No other ${noun} is left to answer`, asked, scene: mapScene([], [a, b, c]) };
  }
  const d = answers[0].id;
  const [first, second, third, fourth] = [b, a, c, d].map((id) => quoted(titleOf(id)));
  const taken = partsOf(b).length > 1 ? `(${titleOf(b)})` : titleOf(b);
  const sum = `${titleOf(a)} − ${taken} + ${titleOf(c)}`;
  // In the picture, the two steps run across, and what tells the two pairs apart runs up.
  const step = sumOf([a, d], [b, c]);
  const apart = squareTo(sumOf([a, b], [d, c]), step);
  const marked = [...new Set([d, a, b, c, ...answers.map(({ id }) => id)])];
  return {
    heading: `${first} is to ${second} as ${third} is to ${fourth}`,
    warnings: [`${sum} ≈ ${titleOf(d)}`],
    tables: [{ columns: [noun, "score"], rows: answers.map(({ id, score }) => [[id], score]) }],
    notes: [`These are nearest to that sum. Its own three ${noun}s are left out.${inNewest}`],
    scene: {
      kind: "plane",
      caption: `${sum} ≈ ${titleOf(d)}. The view is turned so as to show the two steps, which flatters them.`,
      points: planePoints([step, apart].map(cosineWith), marked),
      marked,
      asked: [a, b, c],
      arrows: [
        [b, a],
        [c, d],
      ],
    },
    asked,
    about: { "nearest to": `${words[a]} − ${words[b]} + ${words[c]}` },
    file: `analogy ${sum}`,
  };
}

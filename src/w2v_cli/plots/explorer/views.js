// Each view turns the page's address into tables and a scene.

import { cosinesWith, highest, isNothing, squareTo, weightedSum } from "./arithmetic.js";
import { clusterOf, contents, models, rowOf, words } from "./data.js";
import { mapScene, planeScene, wordScene } from "./scenes.js";
import { closeSpellings, findWord, splitList } from "./spelling.js";

/**
 * @typedef {number | number[]} Cell A number, or the ids of some words.
 * @typedef {{model?: string, caption?: string, columns: string[], rows: Cell[][], swatches?: boolean}} Table
 * @typedef {object} Answer
 * @property {string} heading
 * @property {string} [note]
 * @property {Table[]} [tables]
 * @property {import("./scenes.js").Scene} scene
 * @property {number} [quoted] The word whose passages to show.
 * @property {{typed: string, ids: number[]}} [suggestions]
 * @property {Record<string, string>} [asked] What to fill the form with, if not the address.
 */

const { noun } = contents;
const newest = models[models.length - 1];
const inNewest = models.length > 1 ? ` This uses ${newest.name}.` : "";

class UnknownWord extends Error {
  /** @param {string} typed @param {string} where */
  constructor(typed, where) {
    super(`“${typed.slice(0, 80)}” is not ${where}.`);
    this.typed = typed;
  }
}

/** @param {string} typed */
function known(typed) {
  const id = findWord(typed);
  const among = `among this page’s ${words.length.toLocaleString("en")} ${noun}s`;
  if (id < 0) throw new UnknownWord(typed, among);
  return id;
}

/** @param {string} typed */
function withVector(typed) {
  const id = known(typed);
  if (rowOf[id] < 0) throw new UnknownWord(typed, `in ${newest.name}`);
  return id;
}

/** The address's values; or, if it has none, an example that this page can answer.
 * @param {URLSearchParams} address @param {Record<string, string>} example */
function orExample(address, example) {
  const given = Object.keys(example).map((name) => [name, address.get(name) ?? ""]);
  if (given.every(([, value]) => value)) return Object.fromEntries(given);
  const fits = Object.values(example).every((word) => rowOf[findWord(word)] >= 0);
  return fits && given.every(([, value]) => !value) ? example : null;
}

/** @param {URLSearchParams} address @returns {Answer} */
function wordView(address) {
  const typed = address.get("word") ?? "";
  const isAsked = typed.trim() !== "" || words.includes(typed);
  const id = isAsked ? known(typed) : contents.first;
  const tables = models.map(({ name, counts, hasRuns, neighbours }) => {
    const times = counts ? `${counts[id].toLocaleString("en")} times` : "";
    const found = neighbours(id);
    return {
      model: name,
      caption:
        models.length > 1 ? `${name} ${found.length ? times && `(${times})` : "lacks it"}` : "",
      columns: [noun, "score", ...(counts ? ["count"] : []), ...(hasRuns ? ["agreement"] : [])],
      rows: found.map((each) => [
        [each.id],
        each.score,
        ...(counts ? [counts[each.id]] : []),
        ...(hasRuns ? [each.agreement] : []),
      ]),
    };
  });
  const count = models.length === 1 && newest.counts?.[id];
  const notes = [
    count ? `It occurs ${count.toLocaleString("en")} times.` : "",
    `A score near 1 means that two ${noun}s are much alike.`,
    models.some((each) => each.hasRuns)
      ? "Agreement is the share of training runs that also list it."
      : "",
  ];
  const scene = wordScene(
    id,
    newest.neighbours(id).map((each) => each.id),
  );
  return {
    heading: `${isAsked ? "Nearest" : "For example, nearest"} to “${words[id]}”`,
    note: notes.join(" "),
    tables,
    scene: isAsked ? scene : mapScene([id]),
    quoted: id,
  };
}

/** a − b + c, as `w2v analogy A B C` ranks it. @param {URLSearchParams} address @returns {Answer} */
function analogyView(address) {
  const asked = orExample(address, { a: "king", b: "man", c: "woman" });
  const note = `The step from the first ${noun} to the second is taken again from the third.${inNewest}`;
  if (!asked) return { heading: `Name three ${noun}s`, note, scene: mapScene([]) };
  const [a, b, c] = [asked.a, asked.b, asked.c].map(withVector);
  const scores = cosinesWith(
    weightedSum([
      [a, 1],
      [b, -1],
      [c, 1],
    ]),
  );
  const answers = highest(scores, 10, [a, b, c]);
  if (!answers.length) {
    return { heading: `No other ${noun} is left to answer`, asked, scene: mapScene([a, b, c]) };
  }
  const d = answers[0];
  // In the picture, the two steps run across, and what tells the two pairs apart runs up.
  const step = weightedSum([
    [a, 1],
    [b, -1],
    [d, 1],
    [c, -1],
  ]);
  const apart = squareTo(
    weightedSum([
      [a, 1],
      [b, 1],
      [d, -1],
      [c, -1],
    ]),
    step,
  );
  const shown = [...new Set([d, a, b, c, ...answers.slice(1, 5)])];
  return {
    heading: `“${words[b]}” is to “${words[a]}” as “${words[c]}” is to “${words[d]}”`,
    note,
    asked,
    tables: [{ columns: [noun, "score"], rows: answers.map((id) => [[id], scores[rowOf[id]]]) }],
    scene: {
      ...planeScene(cosinesWith(step), cosinesWith(apart), shown, false),
      arrows: [
        [rowOf[b], rowOf[a]],
        [rowOf[c], rowOf[d]],
      ],
    },
  };
}

/** Cosines with the difference of two means. @param {URLSearchParams} address @returns {Answer} */
function axisView(address) {
  const asked = orExample(address, { from: "poor", to: "rich" });
  const [from, to] = asked
    ? [asked.from, asked.to].map((list) => splitList(list).map(withVector))
    : [[], []];
  /** @param {number[]} ids @param {number} sign @returns {[number, number][]} */
  const mean = (ids, sign) => ids.map((id) => [id, sign / ids.length]);
  const direction = weightedSum([...mean(to, 1), ...mean(from, -1)]);
  if (isNothing(direction)) {
    const note = `Each end is one ${noun} or several, with commas between. The two must differ.`;
    return { heading: "Name the two ends", note, scene: mapScene([]) };
  }
  const positions = cosinesWith(direction);
  const topical = cosinesWith(squareTo(weightedSum([...mean(to, 1), ...mean(from, 1)]), direction));
  const poles = [...from, ...to];
  const chosen = splitList(address.get("place") ?? "").map(withVector);
  const outermost = [-1, 1].flatMap((sign) =>
    highest(
      positions.map((x) => sign * x),
      8,
      poles,
    ),
  );
  const placed = [...new Set(chosen.length ? chosen : outermost)];
  placed.sort((one, other) => positions[rowOf[one]] - positions[rowOf[other]]);
  const [left, right] = [from, to].map((ids) => ids.map((id) => words[id]).join(", "));
  return {
    heading: `From “${left}” to “${right}”`,
    note: `A position runs from −1 to +1. In the picture, ${noun}s with more to do with both ends lie higher.${inNewest}`,
    asked,
    tables: [
      { columns: [noun, "position"], rows: placed.map((id) => [[id], positions[rowOf[id]]]) },
    ],
    scene: {
      ...planeScene(positions, topical, [...new Set([...poles, ...placed])], true),
      ends: [left, right],
    },
  };
}

/** @returns {Answer} */
function clustersView() {
  const sizes = contents.clusters.map(() => 0);
  for (const cluster of clusterOf) sizes[cluster]++;
  const rows = contents.clusters.map(({ names }, cluster) => [names, sizes[cluster]]);
  return {
    heading: `${rows.length} clusters of related ${noun}s`,
    note: `Clusters that lie far apart may share a colour.${inNewest}`,
    tables: [{ columns: [`typical ${noun}s`, "size"], rows, swatches: true }],
    scene: mapScene([]),
  };
}

/** @returns {Answer} */
function changesView() {
  /** @param {typeof newest} model @param {number} id */
  const company = (model, id) =>
    model
      .neighbours(id)
      .slice(0, 3)
      .map((each) => each.id);
  const rows = contents.changes.map(([id, change]) => [
    [id],
    change,
    company(models[0], id),
    company(newest, id),
  ]);
  return {
    heading: `Changed most from ${models[0].name} to ${newest.name}`,
    note: rows.length
      ? `0 is no change. Beside each ${noun} are its neighbours in each. Rare ${noun}s move more by chance.`
      : `No ${noun} is frequent enough in every model to be compared.`,
    tables: [{ columns: [noun, "change", models[0].name, newest.name], rows }],
    scene: mapScene(contents.changes.map(([id]) => id)),
  };
}

const WORD_VIEW = { name: "word", answer: wordView };
const VIEWS = [
  { name: "analogy", keys: ["a", "b", "c"], answer: analogyView },
  { name: "axis", keys: ["from", "to", "place"], answer: axisView },
  { name: "clusters", keys: ["clusters"], answer: clustersView },
  { name: "changes", keys: models.length > 1 ? ["changes"] : [], answer: changesView },
];

/** @param {URLSearchParams} address @returns {[view: string, answer: Answer]} */
export function answerTo(address) {
  const view = VIEWS.find(({ keys }) => keys.some((key) => address.has(key))) ?? WORD_VIEW;
  try {
    return [view.name, view.answer(address)];
  } catch (error) {
    if (!(error instanceof UnknownWord)) throw error;
    const ids = closeSpellings(error.typed).filter((id) => id !== findWord(error.typed));
    return [
      view.name,
      { heading: error.message, suggestions: { typed: error.typed, ids }, scene: mapScene(ids) },
    ];
  }
}

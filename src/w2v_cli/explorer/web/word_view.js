// A word's neighbours, in each model.

import { linkTo, linkWith } from "./address.js";
import { cannotAnswer, inNewest, listed, quoted, withCommas } from "./answers.js";
import { nearestTo, sumOf } from "./arithmetic.js";
import {
  changeOf,
  clusterOf,
  contents,
  counted,
  held,
  labelOf,
  mapped,
  models,
  newest,
  noun,
  partsOf,
  pValueOf,
  titleOf,
  words,
} from "./data.js";
import { usable } from "./entries.js";
import { asText } from "./results.js";
import { litScene, mapScene, ringScene, shotOf } from "./scenes.js";
import { findWord, namedLike, namedNearly, typedForm } from "./spelling.js";

/** @typedef {import("./answers.js").Answer} Answer */

const MOST_FOUND = 100;
const SCORES = `A score near 1 means that two ${noun}s are much alike.`;

/** @param {URLSearchParams} address @returns {Answer} */
export function wordView(address) {
  const typed = address.get("word") ?? "";
  if (!typed.trim() && !words.includes(typed)) {
    const heading = `For example, nearest to ${quoted(titleOf(contents.first))}`;
    // At this distance its neighbours would be one blot.
    const scene = mapScene([], [contents.first]);
    return { ...neighboursOf(contents.first, address), heading, scene, pictures: [], asked: {} };
  }
  const id = findWord(typed);
  if (id >= 0) return neighboursOf(id, address);
  const [named, entry] = [namedLike(typed), usable(typed)];
  if (named.length) return matches(typed, named, "");
  if (entry >= held) return neighboursOfSum(entry);
  if (entry >= 0) return neighboursOf(entry, address);
  const nearly = namedNearly(typed);
  return nearly.length ? matches(typed, nearly, "something like ") : cannotAnswer([typed]);
}

/** @param {number} id */
const hasTwin = (id) =>
  words.some((word, other) => other !== id && word.toLowerCase() === words[id].toLowerCase());

/** @param {number} id */
function changeNote(id) {
  if (!Number.isFinite(changeOf[id])) return "";
  const [change, median] = [changeOf[id], contents.changes?.median ?? 0].map((x) => x.toFixed(3));
  const p = pValueOf.length ? ` Its p-value is ${asText(pValueOf[id], "p-value")}.` : "";
  return `From ${models[0].name} to ${newest.name} it changed by ${change}, and the median ${noun} by ${median}.${p}`;
}

/** @param {number} id @param {URLSearchParams} address @returns {Answer} */
function neighboursOf(id, address) {
  const passages = contents.passages?.[id] ?? [];
  const count = models.length === 1 && noun !== "document" && newest.counts?.[id];
  const runs = [...new Set(models.map((each) => each.runs).filter(Boolean))].join(" or ");
  const cluster = contents.clusters[clusterOf[id]];
  return {
    heading: `Nearest to ${quoted(titleOf(id))}`,
    warnings: [changeNote(id)],
    tables: models.map((model, period) => ({
      ...tableOfNeighbours(model, id),
      passages: passages.filter((each) => each[4] === period),
    })),
    passages: passages.filter((each) => each[4] < 0),
    notes: [
      `${count ? `It occurs ${counted(count)} times. ` : ""}${SCORES}`,
      runs &&
        `The model was trained ${runs} times, and each time came out a little differently. Agreement is how often a ${noun} was among the ten nearest of all the model’s ${noun}s. Trust those near 100%.`,
      id >= clusterOf.length
        ? `It is too rare for the map${contents.passages ? " or for passages" : ""}.`
        : "",
      mapped.length < contents.total
        ? `Neighbours are chosen among ${counted(clusterOf.length)} ${noun}s, so the whole model may have nearer ones.`
        : "",
      cluster
        ? [
            "It is in the cluster of ",
            { text: listed(cluster.names), href: linkTo({ clusters: String(clusterOf[id] + 1) }) },
            ".",
          ]
        : "",
    ],
    ...picturesOf(id, address),
    asked: { word: labelOf(id) === words[id] ? (address.get("word") ?? "") : typedForm(id) },
    about: { "nearest to": words[id] },
    // Many disks take two names that differ only in case for one.
    file: `neighbours ${titleOf(id)}${hasTwin(id) ? ` ${id + 1}` : ""}${address.has("map") ? " map" : ""}`,
  };
}

/** @param {typeof newest} model @param {number} id @returns {import("./answers.js").Table} */
function tableOfNeighbours({ name, counts, runs, neighbours }, id) {
  const [found, shown] = [neighbours(id), noun === "document" ? null : counts];
  const times = shown ? ` (${counted(shown[id])} times)` : "";
  return {
    model: name,
    caption: models.length > 1 ? `${name}${found.length ? times : ": rare or absent"}` : "",
    columns: [noun, "score", ...(shown ? ["count"] : []), ...(runs ? ["agreement"] : [])],
    rows: found.map((each) => [
      [each.id],
      each.score,
      ...(shown ? [shown[each.id]] : []),
      ...(runs ? [each.agreement] : []),
    ]),
  };
}

/** A close-up for each model that has the word, and the map. @param {number} id @param {URLSearchParams} address */
function picturesOf(id, address) {
  const having = models.filter((model) => model.neighbours(id).length);
  const chosen =
    having.find(({ name }) => name === address.get("period")) ?? having.at(-1) ?? newest;
  const isMap = address.has("map") && having.includes(newest);
  const pictures = having.map(({ name }) => ({
    text: models.length > 1 ? name : "Close up",
    href: linkWith({ map: null, period: models.length > 1 ? name : null }),
    isCurrent: !isMap && name === chosen.name,
  }));
  if (having.includes(newest)) {
    pictures.push({
      text: "On the map",
      href: linkWith({ map: "", period: null }),
      isCurrent: isMap,
    });
  }
  const closeUp = { ...ringScene(id, chosen.neighbours(id)), period: chosen.name };
  const near = newest.neighbours(id).map((each) => each.id);
  const onMap = mapScene(near, [id]);
  return { pictures, scene: isMap ? { ...onMap, shot: shotOf(onMap.marked, 0) } : closeUp };
}

/** @param {number} entry @returns {Answer} */
function neighboursOfSum(entry) {
  const [ids, sum] = [partsOf(entry), words[entry]];
  const found = nearestTo(sumOf([entry]), 10, ids);
  const singly = ids.map((id) => ({ text: titleOf(id), href: linkTo({ word: words[id] }) }));
  return {
    heading: `Nearest to ${quoted(sum)}`,
    warnings: [[`This is a sum.${inNewest} See each alone: `, ...withCommas(singly), "."]],
    tables: [{ columns: [noun, "score"], rows: found.map(({ id, score }) => [[id], score]) }],
    notes: [SCORES],
    scene: ringScene(sum, found),
    about: { "nearest to": sum },
    file: `neighbours ${sum}`,
  };
}

/** @param {string} typed @param {number[]} ids @param {string} how @returns {Answer} */
function matches(typed, ids, how) {
  const shown = ids.slice(0, MOST_FOUND);
  const kind = noun === "document" ? "opening" : "name";
  const verb = ids.length > 1 ? "s hold" : " holds";
  return {
    heading: `${counted(ids.length)} ${kind}${verb} ${how}${quoted(typed.trim())}`,
    warnings: [ids.length > MOST_FOUND ? `Here are the first ${MOST_FOUND}.` : ""],
    tables: [{ columns: [noun], rows: shown.map((id) => [[id]]) }],
    scene: litScene(ids.filter((id) => clusterOf[id] >= 0)),
    about: { [`${kind} holds`]: typed },
    file: `found ${typed}`,
  };
}

// The views of the whole model: its clusters, and what changed.

import { linkTo } from "./address.js";
import { inNewest, listed, quoted } from "./answers.js";
import { cosineWith, sumOf } from "./arithmetic.js";
import {
  changeOf,
  clusterOf,
  contents,
  counted,
  mapped,
  models,
  newest,
  noun,
  pValueOf,
} from "./data.js";
import { litScene, mapScene } from "./scenes.js";

/** @typedef {import("./answers.js").Answer} Answer */

/** @param {URLSearchParams} address @returns {Answer} */
export function clustersView(address) {
  const chosen = Number(address.get("clusters")) - 1;
  if (contents.clusters[chosen]) return oneCluster(chosen);
  const sizes = contents.clusters.map(() => 0);
  for (const id of mapped) sizes[clusterOf[id]]++;
  const rows = contents.clusters.map(({ names }, cluster) => [
    { text: listed(names), href: linkTo({ clusters: String(cluster + 1) }) },
    sizes[cluster],
  ]);
  return {
    heading: `${rows.length} clusters of related ${noun}s`,
    warnings: [`Choose one to light it up and list its ${noun}s.${inNewest}`],
    tables: [{ columns: [`common ${noun}s`, "size"], rows, swatches: true }],
    scene: mapScene(),
    file: "clusters",
  };
}

/** @param {number} cluster @returns {Answer} */
function oneCluster(cluster) {
  const members = mapped.filter((id) => clusterOf[id] === cluster);
  const cosine = cosineWith(sumOf(members));
  const scored = members.map((id) => ({ id, score: cosine(id) })).sort((a, b) => b.score - a.score);
  const name = listed(contents.clusters[cluster].names);
  const back = { text: "All clusters", href: linkTo({ clusters: "" }) };
  return {
    heading: `The cluster of ${quoted(name)}`,
    warnings: [
      [`Its ${counted(members.length)} ${noun}s, the most typical first.${inNewest} `, back],
    ],
    tables: [{ columns: [noun, "score"], rows: scored.map(({ id, score }) => [[id], score]) }],
    scene: litScene(scored.map(({ id }) => id)),
    about: { cluster: name },
    file: `cluster ${name}`,
  };
}

/** @returns {Answer} */
export function changesView() {
  const ends = [models[0], newest];
  const heading = `Changed most from ${ends[0].name} to ${ends[1].name}`;
  if (!contents.changes) {
    const note = `No ${noun} is frequent enough in every model to be compared.`;
    return { heading, notes: [note], scene: mapScene() };
  }
  const { most, compared, median, significant } = contents.changes;
  const [counting, isTested] = [ends.filter(({ counts }) => counts), significant !== null];
  const columns = [
    noun,
    "change",
    ...(isTested ? ["p-value"] : []),
    ...counting.map(({ name }) => `count in ${name}`),
    ...ends.map(({ name }) => `neighbours in ${name}`),
  ];
  const cells = most.map((id) => [
    [id],
    changeOf[id],
    ...(isTested ? [pValueOf[id]] : []),
    ...counting.map(({ counts }) => counts?.[id] ?? null),
    ...ends.map(({ neighbours }) =>
      neighbours(id)
        .slice(0, 3)
        .map((each) => each.id),
    ),
  ]);
  const chance =
    significant !== null
      ? `${counted(significant)} ${noun}s have a p-value below 0.05, and chance alone would give about ${counted(Math.round(compared / 20))}. A p-value says how often a ${noun} that has not changed would move so far.`
      : `Rare ${noun}s move more by chance. There are no p-values, since each model was trained only once.`;
  const scene = mapScene(most);
  return {
    heading,
    warnings: [
      `0 is no change. Of the ${counted(compared)} ${noun}s compared, the median change is ${median.toFixed(3)}.`,
      chance,
    ],
    tables: [{ columns, rows: cells, model: "" }],
    scene: { ...scene, caption: `Where the ${noun}s that changed most now lie. ${scene.caption}` },
    file: `changes ${ends[0].name} to ${ends[1].name}`,
  };
}

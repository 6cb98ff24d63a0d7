// Joins the parts: the address decides the view, and every control only changes the address.

import { currentAddress, linkTo, noteStep, rememberShot, shotInAddress } from "./address.js";
import { analogyView } from "./analogy_view.js";
import { axisView } from "./axis_view.js";
import { WHOLE } from "./camera.js";
import { clusterOf, contents, counted, held, models, noun, words } from "./data.js";
import { listenToForms, showForm } from "./forms.js";
import { changesView, clustersView } from "./overviews.js";
import { Picture } from "./picture.js";
import { anchorOf, byId, showResults } from "./results.js";
import { copyLink, savePicture, saveTables } from "./saving.js";
import { periodOf } from "./scenes.js";
import { wordView } from "./word_view.js";

/** @type {Record<string, string>} */
const WHY_NEAR = {
  word: "A program read a lot of text, and put words close together when they are used in similar ways.",
  document: "A program put documents close together when their words have similar meanings.",
  item: "A program put items close together when they turn up in similar company.",
};
const WORD_VIEW = { name: "word", answerTo: wordView };
const VIEWS = [
  { name: "analogy", keys: ["a", "b", "c"], answerTo: analogyView },
  { name: "axis", keys: ["from", "to", "place"], answerTo: axisView },
  { name: "clusters", keys: ["clusters"], answerTo: clustersView },
  { name: "changes", keys: models.length > 1 ? ["changes"] : [], answerTo: changesView },
];

const map = /** @type {HTMLCanvasElement} */ (byId("map"));
const picture = new Picture(map, pick, rememberSoon);
/** @type {import("./answers.js").Answer} */
let shown;
let remembering = 0;

/** @param {number} id */
function pick(id) {
  const period = currentAddress().get("period");
  location.assign(linkTo({ word: words[id], ...(period && { period }) }));
}

function rememberSoon() {
  clearTimeout(remembering);
  remembering = setTimeout(() => rememberShot(picture.camera.shot), 250);
}

function showView() {
  clearTimeout(remembering);
  const address = currentAddress();
  const { hasEarlier, hasLater, scrolled } = noteStep([scrollY, byId("answer").scrollTop]);
  const view = VIEWS.find(({ keys }) => keys.some((key) => address.has(key))) ?? WORD_VIEW;
  const focused = document.activeElement;
  const [isFromResults, isFromPicture] = ["results", "picture"].map((id) =>
    byId(id).contains(focused),
  );
  const isOpening = view === WORD_VIEW && !address.get("word");
  shown = view.answerTo(address);
  document.title = isOpening ? contents.title : `${shown.heading} · ${contents.title}`;
  document.body.classList.toggle("map-first", isOpening || Boolean(address.get("clusters")));
  showForm(view.name, (name) => shown.asked?.[name] ?? address.get(name) ?? "");
  showResults(shown);
  showPicture();
  byId("back").toggleAttribute("disabled", !hasEarlier);
  byId("forward").toggleAttribute("disabled", !hasLater);
  byId("save-table").toggleAttribute("disabled", !shown.tables?.length);
  byId("status").textContent = "";
  if (isFromResults) byId("heading").focus({ preventScroll: true });
  if (isFromPicture) map.focus({ preventScroll: true });
  // Where the page scrolls, as on a phone, the visitor should see what has just changed.
  // scrollIntoView would also move a notebook that holds the page.
  byId("answer").scrollTop = scrolled?.[1] ?? 0;
  if (scrolled) scrollTo(0, scrolled[0]);
  else if (hasEarlier) scrollTo(0, byId(isFromPicture ? "picture" : "questions").offsetTop);
}

function showPicture() {
  const { scene, heading, pictures = [] } = shown;
  const caption = `${periodOf(scene) && `This shows ${periodOf(scene)}. `}${scene.caption}`;
  byId("caption").textContent = caption;
  byId("pictures").replaceChildren(...pictures.map(anchorOf));
  map.setAttribute("aria-label", `Picture: ${heading}`);
  picture.show(scene, shotInAddress());
}

function holdings() {
  const [all, drawn] = [held, clusterOf.length].map(counted);
  if (noun === "document" && held < contents.total) {
    return `${all} of the ${counted(contents.total)} documents, taken evenly from first to last`;
  }
  return `${all} ${noun}s${all === drawn ? "" : `, and draws ${drawn} of them`}`;
}

const buttons = {
  "zoom-in": () => picture.camera.zoomBy(1.8),
  "zoom-out": () => picture.camera.zoomBy(1 / 1.8),
  "zoom-all": () => picture.camera.moveTo(WHOLE),
  back: () => history.back(),
  forward: () => history.forward(),
  "copy-link": () => {
    rememberShot(picture.camera.shot);
    copyLink();
  },
  "save-picture": () =>
    picture.layout && savePicture(picture.layout, shown, byId("caption").textContent),
  "save-table": () => saveTables(shown),
};
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);

byId("about").textContent =
  `${WHY_NEAR[noun]} This page holds ${holdings()}. Click or type one to see its neighbours.`;
byId("prompt").textContent = `Find ${noun === "item" ? "an" : "a"} ${noun}`;
document.body.classList.toggle("several", models.length > 1);
document.body.style.setProperty("--models", String(models.length));
if (models.length === 1) document.querySelector('nav [data-view="changes"]')?.remove();
listenToForms();
addEventListener("hashchange", showView);
showView();

// Joins the parts: the address decides the view, and every control only changes the address.

import { currentAddress, linkTo, rememberShot, shotInAddress } from "./address.js";
import { WHOLE } from "./camera.js";
import { contents, models, words } from "./data.js";
import { Picture } from "./picture.js";
import { byId, element, showResults } from "./results.js";
import { copyLink, savePicture, saveTables } from "./saving.js";
import { completions } from "./spelling.js";
import { answerTo } from "./views.js";

/** @type {Record<string, string>} */
const WHY_NEAR = {
  word: "A program read a lot of text, and put words close together when they are used in similar ways.",
  document: "A program put documents close together when their words have similar meanings.",
  item: "A program put items close together when they turn up in similar company.",
};
const map = /** @type {HTMLCanvasElement} */ (byId("map"));
const picture = new Picture(
  map,
  (id) => location.assign(linkTo({ word: words[id] })),
  rememberSoon,
);
/** @type {import("./views.js").Table[]} */
let shownTables = [];
let remembering = 0;

function rememberSoon() {
  clearTimeout(remembering);
  remembering = setTimeout(() => rememberShot(picture.camera.shot), 250);
}

function showView() {
  clearTimeout(remembering);
  const address = currentAddress();
  const [view, answer] = answerTo(address);
  const losesFocus = byId("results").contains(document.activeElement);
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", String(link.getAttribute("data-view") === view));
  }
  for (const form of document.forms) form.hidden = form.dataset.view !== view;
  for (const input of document.querySelectorAll("input")) {
    input.value = answer.asked?.[input.name] ?? address.get(input.name) ?? "";
  }
  showResults(answer);
  if (losesFocus) byId("heading").focus();
  shownTables = answer.tables ?? [];
  byId("save-table").toggleAttribute("disabled", !shownTables.length);
  byId("status").textContent = "";
  map.setAttribute("aria-label", `Picture: ${answer.heading}`);
  picture.show(answer.scene, shotInAddress());
}

/** In a list, it is the last entry that is completed. @param {HTMLInputElement} input */
function offerCompletions(input) {
  const earlier = "many" in input.dataset ? (input.value.match(/^.*,\s*/)?.[0] ?? "") : "";
  const offered = completions(input.value.slice(earlier.length));
  byId("completions").replaceChildren(
    ...offered.map((id) => element("option", { value: earlier + words[id] })),
  );
}

/** @param {HTMLFormElement} form */
function ask(form) {
  const filled = [...form.querySelectorAll("input")].filter(
    (input) => input.value || input.name === "word",
  );
  location.assign(linkTo(Object.fromEntries(filled.map((input) => [input.name, input.value]))));
}

for (const form of document.forms) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask(form);
  });
  for (const input of form.querySelectorAll("input")) {
    input.autocapitalize = "off";
    input.addEventListener("input", (event) => {
      const wasPicked =
        !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
      if (wasPicked && input.name === "word" && input.value) ask(form);
      else offerCompletions(input);
    });
  }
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
  "save-picture": () => savePicture(map),
  "save-table": () => saveTables(shownTables),
};
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);

const size = `${words.length.toLocaleString("en")} ${contents.noun}s`;
byId("about").textContent =
  `${WHY_NEAR[contents.noun]} This page holds ${size}. Drag and zoom the map, and click or type one to see its neighbours.`;
byId("prompt").textContent = `Find ${contents.noun === "item" ? "an" : "a"} ${contents.noun}`;
document.body.classList.toggle("several", models.length > 1);
document.body.style.setProperty("--models", String(models.length));
if (models.length === 1) document.querySelector('nav [data-view="changes"]')?.remove();
addEventListener("hashchange", showView);
showView();

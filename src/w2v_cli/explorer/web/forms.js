// The tabs and their forms. Each tab keeps its last question, and whatever has been typed since.

import { linkTo, linkWith } from "./address.js";
import { byId, element } from "./results.js";
import { completions, typedForm } from "./spelling.js";

/** By view, the address from which its form was last filled. @type {Map<string, string>} */
const filledFrom = new Map();

/** @param {string} view @param {(name: string) => string} filling */
export function showForm(view, filling) {
  const address = location.hash.length > 1 ? linkWith({}) : "#word=";
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.getAttribute("data-view") === view;
    link.setAttribute("aria-current", String(isCurrent));
    if (isCurrent) link.setAttribute("href", address);
  }
  for (const form of document.forms) {
    form.hidden = form.dataset.view !== view;
    if (form.hidden || filledFrom.get(view) === address) continue;
    for (const input of form.querySelectorAll("input")) input.value = filling(input.name);
  }
  filledFrom.set(view, address);
}

/** In a list, it is the last entry that is completed. @param {HTMLInputElement} input */
function offerCompletions(input) {
  const earlier = "many" in input.dataset ? (input.value.match(/^.*[,，、]\s*/)?.[0] ?? "") : "";
  const offered = completions(input.value.slice(earlier.length));
  byId("completions").replaceChildren(
    ...offered.map((id) => element("option", { value: earlier + typedForm(id) })),
  );
}

/** @param {HTMLFormElement} form */
function ask(form) {
  const filled = [...form.querySelectorAll("input")].filter(
    (input) => input.value || input.name === "word",
  );
  location.assign(linkTo(Object.fromEntries(filled.map((input) => [input.name, input.value]))));
}

export function listenToForms() {
  for (const form of document.forms) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      ask(form);
    });
    for (const input of form.querySelectorAll("input")) {
      input.autocapitalize = "off";
      input.addEventListener("focus", () => byId("completions").replaceChildren());
      input.addEventListener("input", (event) => {
        const wasPicked =
          !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
        if (wasPicked && input.name === "word" && input.value) ask(form);
        else offerCompletions(input);
      });
    }
  }
}

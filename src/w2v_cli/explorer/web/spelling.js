// From what a visitor types to the page's words.

import { contents, held, labelOf, words } from "./data.js";

const MOST_OFFERED = 8;
const MOST_COMMAS_IN_A_NAME = 8;

/** Without case or accents, and with `_` for a space. @param {string} text */
function folded(text) {
  const bare = text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");
  return bare.replaceAll("ı", "i").replaceAll("œ", "oe").replace(/\s+/g, "_");
}

const foldedWords = words.map(folded);
const foldedNames = contents.names?.map(folded) ?? [];
const inNames = [...new Set(foldedNames.join("_").split(/[^\p{L}\p{N}]+/u))];
// A long list asks for hundreds of words at once. Reversed, so that the most frequent wins.
const [idOf, idOfFolded] = [words, foldedWords].map(
  (forms) => new Map([...forms.keys()].reverse().map((id) => [forms[id], id])),
);
const idOfForm = new Map(contents.forms);
const idOfFoldedForm = new Map(
  [...contents.forms].reverse().map(([form, id]) => [folded(form), id]),
);

/** What to type for it. Two items may have one name, so the id follows. @param {number} id */
export function typedForm(id) {
  return labelOf(id) === words[id] ? words[id] : `${labelOf(id)} (${words[id]})`;
}

/** It or a form of it: as typed, in lower case or without accents. Else by its name, or −1. @param {string} typed */
export function findWord(typed) {
  const text = typed.trim().normalize("NFC");
  const found = [typed, text, text.toLowerCase()].map(
    (form) => idOf.get(form) ?? idOfForm.get(form) ?? -1,
  );
  found.push(idOfFolded.get(folded(text)) ?? idOfFoldedForm.get(folded(text)) ?? -1);
  if (contents.names && text) {
    const byName = foldedNames.indexOf(folded(text));
    if (byName === foldedNames.lastIndexOf(folded(text))) found.push(byName);
    if (text.includes(": ")) found.push(idOf.get(text.split(": ")[0]) ?? -1);
    if (text.endsWith(")")) found.push(words.findIndex((_, id) => typedForm(id) === text));
  }
  return found.find((id) => id >= 0) ?? -1;
}

/** Commas part a list, unless they belong to a name on the page. @param {string} typed */
export function splitList(typed) {
  if (findWord(typed) >= 0) return [typed];
  const pieces = typed.split(/([,，、])/); // the commas stay, at the odd places
  const entries = [];
  for (let start = 0, end = 0; start < pieces.length; start = end + 1) {
    const text = () => pieces.slice(start, end).join("").trim();
    end = Math.min(pieces.length, start + 2 * MOST_COMMAS_IN_A_NAME + 1);
    while (end > start + 1 && findWord(text()) < 0) end -= 2;
    entries.push(text());
  }
  return entries.filter(Boolean);
}

/** Those whose names hold every typed word. @param {string} typed */
export function namedLike(typed) {
  const parts = folded(typed.trim()).split("_");
  return [...foldedNames.keys()].filter((id) => parts.every((p) => foldedNames[id].includes(p)));
}

/** Those whose names hold every typed word, or one spelt much like it. @param {string} typed */
export function namedNearly(typed) {
  const parts = folded(typed.trim()).slice(0, 60).split("_").slice(0, 5);
  const forms = parts.map((part) => {
    const most = Math.min(2, Math.floor(part.length / 4));
    return [part, ...inNames.filter((word) => editsWithin(part, word, most) <= most)];
  });
  const holdsAll = (/** @type {number} */ id) =>
    forms.every((each) => each.some((form) => foldedNames[id].includes(form)));
  return [...foldedNames.keys()].filter(holdsAll);
}

/** The very word, then those that start so, then those that only hold it. @param {string} typed */
export function completions(typed) {
  const start = folded(typed.trim());
  if (!start) return [];
  const holding = [];
  for (let id = 0; id < held; id++) if (foldedWords[id].includes(start)) holding.push(id);
  const starting = holding.filter((id) => foldedWords[id].startsWith(start));
  const found = new Set([findWord(typed), ...starting, ...namedLike(typed), ...holding]);
  return [...found].filter((id) => id >= 0).slice(0, MOST_OFFERED);
}

/** The nearest first, and of equals the most frequent. @param {string} typed */
export function closeSpellings(typed) {
  const text = folded(typed.trim()).slice(0, 60);
  const most = text.length < 5 ? 1 : 2;
  const close = [];
  for (let id = 0; id < held; id++) {
    const word = foldedWords[id];
    // A stem, such as "economi", differs from its forms only at the end.
    const isStem = word.length > 4 && text.startsWith(word.slice(0, -1));
    const edits = Math.min(editsWithin(text, word, most), isStem ? most : Infinity);
    if (edits <= most) close.push({ id, edits });
  }
  close.sort((one, other) => one.edits - other.edits);
  const found = [...close.map(({ id }) => id), ...completions(typed), ...namedNearly(typed)];
  return [...new Set(found)].slice(0, 5);
}

/** Infinity where it is plainly more. @param {string} text @param {string} word @param {number} most */
function editsWithin(text, word, most) {
  const isFar = Math.abs(word.length - text.length) > most || lacksMore(word, text, most);
  return isFar ? Infinity : editDistance(text, word);
}

/** Each letter that the word lacks needs an edit, and these are far quicker to count.
 * @param {string} word @param {string} letters @param {number} most */
function lacksMore(word, letters, most) {
  let count = 0;
  for (let at = 0; at < letters.length && count <= most; at++) {
    if (!word.includes(letters[at])) count++;
  }
  return count > most;
}

/** Swapping two letters is one edit. @param {string} a @param {string} b */
function editDistance(a, b) {
  let older = [0];
  let old = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (let i = 1; i <= a.length; i++) {
    const now = [i];
    for (let j = 1; j <= b.length; j++) {
      now[j] = Math.min(old[j] + 1, now[j - 1] + 1, old[j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        now[j] = Math.min(now[j], older[j - 2] + 1);
      }
    }
    [older, old] = [old, now];
  }
  return old[b.length];
}

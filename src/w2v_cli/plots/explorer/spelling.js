// From what a visitor types to the page's words.

import { words } from "./data.js";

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

/** As typed, else in lower case, else without accents; or −1. @param {string} typed */
export function findWord(typed) {
  const text = typed.trim().normalize("NFC");
  const found = [typed, text, text.toLowerCase()].map((form) => words.indexOf(form));
  return found.find((id) => id >= 0) ?? foldedWords.indexOf(folded(text));
}

/** Commas and spaces part a list, unless they belong to a name on the page. @param {string} typed */
export function splitList(typed) {
  if (findWord(typed) >= 0) return [typed];
  const pieces = typed.split(/([,，、])/); // the commas stay, at the odd places
  const entries = [];
  for (let start = 0, end = 0; start < pieces.length; start = end + 1) {
    const text = () => pieces.slice(start, end).join("").trim();
    end = Math.min(pieces.length, start + 2 * MOST_COMMAS_IN_A_NAME + 1);
    while (end > start + 1 && findWord(text()) < 0) end -= 2;
    entries.push(...(findWord(text()) >= 0 ? [text()] : text().split(/\s+/)));
  }
  return entries.filter(Boolean);
}

/** Words that start so, and then those that only hold it. @param {string} typed */
export function completions(typed) {
  const start = folded(typed.trim());
  if (!start) return [];
  const holding = [...words.keys()].filter((id) => foldedWords[id].includes(start));
  const starting = holding.filter((id) => foldedWords[id].startsWith(start));
  return [...new Set([...starting, ...holding])].slice(0, MOST_OFFERED);
}

/** The nearest first, and of equals the most frequent. @param {string} typed */
export function closeSpellings(typed) {
  const text = folded(typed.trim()).slice(0, 60);
  const most = text.length < 5 ? 1 : 2;
  const close = [...words.keys()]
    .filter((id) => Math.abs(foldedWords[id].length - text.length) <= most)
    .map((id) => ({ id, edits: editDistance(text, foldedWords[id]) }))
    .filter(({ edits }) => edits <= most)
    .sort((one, other) => one.edits - other.edits);
  return [...new Set([...close.map(({ id }) => id), ...completions(typed)])].slice(0, 5);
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

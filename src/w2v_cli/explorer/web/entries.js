// One rule for every box: an entry is a word, or several that are added up, with + or − between.

import { isNothing, sumOf } from "./arithmetic.js";
import { hasVector, idOfSum } from "./data.js";
import { findWord, typedForm } from "./spelling.js";

const MOST_TERMS = 20;

/** An id is −1 where the page lacks the word. @param {string} typed */
export function termsOf(typed) {
  // A hyphen joins words, unless it follows a space or stands in what is plainly a sum.
  const signs = typed.includes("+") && !/\s[+]/.test(typed) ? /(?=[-–+−])/ : /(?=[+−]|\s[-–])/;
  const asked = findWord(typed) >= 0 ? [typed] : typed.split("≈")[0].split(signs);
  return asked.slice(0, MOST_TERMS + 1).flatMap((signed) => {
    const [, sign = "", rest] = (findWord(signed) < 0 && signed.match(/^\s*([-–−+]?)(.*)/s)) || [];
    const text = rest ?? signed;
    const texts = findWord(text) >= 0 ? [text] : text.split(/[\s,]+/).filter(Boolean);
    return texts
      .slice(0, MOST_TERMS + 1)
      .map((each) => ({ text: each.trim(), id: findWord(each), isMinus: /[-–−]/.test(sign) }));
  });
}

/** Its id, or −1 unless the last model has all of it. @param {string} typed */
export function usable(typed) {
  const terms = termsOf(typed);
  if (terms.length > MOST_TERMS || !terms.every(({ id }) => hasVector(id))) return -1;
  const [plus, minus] = [false, true].map((side) =>
    terms.filter(({ isMinus }) => isMinus === side).map(({ id }) => id),
  );
  if (plus.length === 1 && !minus.length) return plus[0];
  const text = terms.map(({ id, isMinus }) => `${isMinus ? "−" : "+"} ${typedForm(id)}`).join(" ");
  const vector = sumOf(plus, minus);
  return isNothing(vector) ? -1 : idOfSum(text.replace(/^\+ /, ""), vector, [...plus, ...minus]);
}

// Colours and indents Tilt in the editor. What it means is for the checker to say.

import { StreamLanguage } from "@codemirror/language";

const RESERVED = /^(?:and|break|continue|else|false|fn|for|if|in|let|loop|match|not|or|return|true|var|while)$/;
/** These are keywords only at the start of a statement, where a name or a text follows. */
const OPENING = /^(?:battle|chart|claim|const|enum|expect|log|param|record|table|track)$/;

export const tilt = StreamLanguage.define({
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    const before = stream.string.slice(0, stream.pos);
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^"(?:\\.|\{[^{}]*\}|[^"\\])*"?/)) return "string";
    if (stream.match(/^\d\w*(?:\.\d\w*)?%?/)) return "number";
    if (stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) {
      const [word, opens] = [stream.current(), /(?:^|\{)\s*$/.test(before) && stream.match(/^\s+[\p{L}\d"]/u, false)];
      if (!before.endsWith(".") && (RESERVED.test(word) || (opens && OPENING.test(word)))) return "keyword";
      return /^\p{Lu}/u.test(word) || stream.peek() === "(" ? "typeName" : null;
    }
    const letter = stream.next() ?? " ";
    state.depth = Math.max(0, state.depth + Number("([{".includes(letter)) - Number(")]}".includes(letter)));
    return null;
  },
  indent: ({ depth }, text, { unit }) => unit * (depth - Number(/^\s*[)\]}]/.test(text))),
  // A brace is not closed for the typist, since one on another line would not be typed over.
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[)\]}]$/, closeBrackets: { brackets: ["(", "[", '"'] } },
});

// No tokenizer is at hand, and each model has its own. This errs high, most of all for plain English.

/** Words of our own replies, and marks between JSON's values, that are one token each. */
const COMMON =
  'true|false|null(?:able)?|name|type|table|schema|description|text|integer|public|main|from|to|the|of|and';
const MARKS = String.raw`\\?"[,:]\\?"|\\?"\],\[\\?"|\\?"\},\{\\?"|\\?"[,:]|,\\?"|\],\[`;
const PIECE = new RegExp(
  String.raw`(\b(?:${COMMON})\b|\d{1,3}| (?=[a-z]{2}))|(${MARKS})|([A-Z]?[a-z]+|[A-Z]+)|[^]`,
  'gu',
);
const VOWELS = 'aeiou';

function lettersCost(word: string): number {
  let cost = 1;
  for (let at = 1; at < word.length; at++)
    cost += VOWELS.includes(word.charAt(at)) === VOWELS.includes(word.charAt(at - 1)) ? 0.7 : 0.4;
  return cost;
}

/** It stops counting once it is past `enough`. */
export function estimateTokens(text: string, enough = Number.POSITIVE_INFINITY): number {
  let tokens = 0;
  for (const [piece, single, marks, word] of text.matchAll(PIECE)) {
    if (single) tokens += single === ' ' ? 0 : 1;
    else if (marks) tokens += marks.length > 4 ? 3 : 1.5;
    // A token holds at least one byte.
    else tokens += word ? lettersCost(word) : Buffer.byteLength(piece);
    if (tokens > enough) break;
  }
  return Math.ceil(tokens);
}

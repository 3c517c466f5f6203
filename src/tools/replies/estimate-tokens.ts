// No tokenizer is at hand, and each model has its own. This errs high, most of all for plain English.

/** Words of our own replies, which are one token each. */
const COMMON_WORDS: ReadonlySet<string> = new Set(
  'true false null nullable name type table schema description text integer public main from to the of and'.split(
    ' ',
  ),
);

/** The commonest pairs of letters in English, which tokenizers join. */
const COMMON_PAIRS = `th he in er an re on at en nd ti es or te of ed is it al ar st to nt ng se ha as ou io le ve co me de hi ri
  ro ic ne ea ra ce li ch ll be ma si om ur ca el ta la ns di fo ho pe ec pr no ct us ac ot il tr ly nc et ut ss so rs un lo
  wa ge ie wh ee wi em ad ol rt po we na ul ni ts mo ow pa im mi ai sh ir su id os ab bl am`;

const pairIndex = (text: string, at: number): number => text.charCodeAt(at) * 128 + text.charCodeAt(at + 1);

const PAIR_COSTS = new Float32Array(128 * 128).fill(0.8);
for (const pair of COMMON_PAIRS.split(/\s+/)) PAIR_COSTS[pairIndex(pair, 0)] = 0.4;

/** What stands between two values of JSON, itself perhaps inside a JSON string. */
const SEPARATOR = /\\?"[,:]\\?"|\\?"\],\[\\?"|\\?"\},\{\\?"|\\?"[,:]|,\\?"|\],\[/y;

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;
const isSmall = (code: number): boolean => code >= 0x61 && code <= 0x7a;
const isCapital = (code: number): boolean => code >= 0x41 && code <= 0x5a;

function endOfRun(text: string, start: number, belongs: (code: number) => boolean): number {
  let end = start;
  while (belongs(text.charCodeAt(end))) end++;
  return end;
}

function wordCost(word: string): number {
  if (COMMON_WORDS.has(word)) return 1;
  let cost = 1;
  for (let at = 1; at < word.length; at++) cost += PAIR_COSTS[pairIndex(word, at - 1)] ?? 1;
  return cost;
}

/** It stops counting once it is past `enough`. */
export function estimateTokens(text: string, enough = Number.POSITIVE_INFINITY): number {
  let tokens = 0;
  for (let at = 0, end = 1; at < text.length && tokens <= enough; at = end++) {
    const code = text.charCodeAt(at);
    if (isDigit(code)) {
      end = endOfRun(text, at, isDigit);
      tokens += Math.ceil((end - at) / 3);
    } else if (isSmall(code) || isCapital(code)) {
      end = endOfRun(text, end, isCapital(code) && isCapital(text.charCodeAt(end)) ? isCapital : isSmall);
      tokens += wordCost(text.slice(at, end));
    } else if (code > 0x7f) {
      // A token holds at least one byte of UTF-8, and each half of a surrogate pair stands for two.
      tokens += code < 0x800 || (code >= 0xd800 && code <= 0xdfff) ? 2 : 3;
    } else if (code === 0x20) {
      tokens += isSmall(text.charCodeAt(end)) ? 0 : 1;
    } else {
      SEPARATOR.lastIndex = at;
      if (SEPARATOR.test(text)) end = SEPARATOR.lastIndex;
      tokens += end - at > 4 ? 3 : Math.min(end - at, 1.5);
    }
  }
  return Math.ceil(tokens);
}

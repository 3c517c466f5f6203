// With 30 bits to a word, a sum and its carry stay within 32 bits.
const WORD = 30;
const ONES = 2 ** WORD - 1;

/** Measures the longest subsequence that `pattern` shares with a text, 30 of its characters at a step. */
export function commonLengthWith(pattern: string): (text: string) => number {
  const words = Math.ceil(pattern.length / WORD);
  const codes = Array.from({ length: pattern.length }, (_, index) => pattern.charCodeAt(index));
  const limit = Math.max(0, ...codes) + 1;
  const masks = new Int32Array(limit * words);
  for (const [index, code] of codes.entries()) {
    const slot = code * words + Math.floor(index / WORD);
    masks[slot] = (masks[slot] as number) | (1 << (index % WORD));
  }
  const row = new Int32Array(words);
  return (text) => {
    for (let word = 0; word < words; word++) row[word] = ONES;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code >= limit) continue;
      for (let word = 0, carry = 0; word < words; word++) {
        const bits = row[word] as number;
        const matched = bits & (masks[code * words + word] as number);
        const sum = bits + matched + carry;
        carry = sum >>> WORD;
        row[word] = (sum | (bits - matched)) & ONES;
      }
    }
    let length = 0;
    for (let word = 0; word < words; word++)
      for (let zeros = ~(row[word] as number) & ONES; zeros; zeros &= zeros - 1) length++;
    return length;
  };
}

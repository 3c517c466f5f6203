// A textarea turns every line end into LF. An edit made there is carried over to the text as it is stored.

/** Each with its own end, if it has one. */
const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+$/g) ?? [];

const endOf = (line: string): string => /\r\n$|[\r\n]$/.exec(line)?.[0] ?? '';

export const withPlainEnds = (text: string): string => text.replace(/\r\n?/g, '\n');

function commonestEnd(text: string): string {
  const ends = linesOf(text).map(endOf);
  const count = (end: string): number => ends.filter((each) => each === end).length;
  return ['\n', '\r\n', '\r'].reduce((best, end) => (count(end) > count(best) ? end : best));
}

/** What replaces several lines keeps their ends: by place if there are as many, or else where a line recurs. */
function withEndsOf(removed: string, inserted: string, usual: string): string {
  const old = linesOf(removed).filter(endOf);
  const isAsMany = old.length === inserted.split('\n').length - 1;
  let next = 0;
  return inserted.replace(/([^\n]*)(\n|$)/g, (line, words: string, end: string) => {
    if (!end) return line;
    const place = isAsMany ? next : old.findIndex((each, at) => at >= next && withPlainEnds(each) === line);
    if (place >= 0) next = place + 1;
    return words + (endOf(old[place] ?? '') || usual);
  });
}

/** `caret` is where the edit ended in `edited`. It tells which of two line ends in a row was deleted. */
export function applyEdit(stored: string, edited: string, caret: number): string {
  if (!stored.includes('\r')) return edited;
  // One piece for each position of the textarea.
  const pieces = stored.match(/\r\n|[\s\S]/g) ?? [];
  const shown = withPlainEnds(stored);
  const shortest = Math.min(shown.length, edited.length);
  let [head, tail] = [0, 0];
  const growTail = (most: number): void => {
    while (tail < most && shown.at(-1 - tail) === edited.at(-1 - tail)) tail++;
  };
  growTail(Math.min(shortest, edited.length - caret));
  while (head < shortest - tail && shown[head] === edited[head]) head++;
  growTail(shortest - head);
  const part = (from: number, to?: number): string => pieces.slice(from, to).join('');
  const before = part(0, head);
  const removed = part(head, shown.length - tail);
  const inserted = withEndsOf(removed, edited.slice(head, edited.length - tail), commonestEnd(stored));
  const after = part(shown.length - tail);
  // A new line end must not fuse with its neighbour into one CRLF.
  const lead = before.endsWith('\r') && inserted.startsWith('\n') ? '\r' : '';
  const trail = inserted.endsWith('\r') && after.startsWith('\n') ? '\n' : '';
  return before + lead + inserted + trail + after;
}

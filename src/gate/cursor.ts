import { canonicalJson, sha256 } from '../protocol/canonical.js';
import { demand } from './input/values.js';

/** Where a list stopped: in which of its parts, and after which row. */
interface Position {
  readonly part: number;
  readonly after: number;
}

/** The digest ties a cursor to its list. It needs no secret, since a position never widens a scope. */
export function writeCursor(list: unknown, { part, after }: Position): string {
  const digest = sha256(canonicalJson([list, part, after])).slice(0, 16);
  return Buffer.from(`${part}.${after}.${digest}`).toString('base64url');
}

export function readCursor(list: unknown, cursor: string): Position {
  const match = /^(\d)\.(\d{1,15})\./.exec(Buffer.from(String(cursor).slice(0, 64), 'base64url').toString());
  const position = match && { part: Number(match[1]), after: Number(match[2]) };
  demand(
    position && writeCursor(list, position) === cursor,
    'The cursor is not from this list. Start again without one.',
  );
  return position;
}

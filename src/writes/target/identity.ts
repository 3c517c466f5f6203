// A copy of a database has its ledger, and so its id, and would run the original's entries. So the id is kept with
// the addresses at which it was seen.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { SetupError } from '../../common/setup-error.js';
import type { Whereabouts } from '../../engines/whereabouts.js';
import { deriveId } from '../../protocol/canonical.js';
import { LEDGER_TABLE } from '../../sql/catalog.js';

export const DATABASE_ROW = 'database';
export const ID_LENGTH = 36;

/** It can stand in a SQL string as it is. */
const encoded = (address: string): string => encodeURI(address).replaceAll("'", '%27');

/** A link, a bind mount, or another case on macOS gives one file a second path. */
function isAnotherFile(path: string, own: string): boolean {
  try {
    const [one, other] = [statSync(path, { bigint: true }), statSync(own, { bigint: true })];
    return one.dev !== other.dev || one.ino !== other.ino;
  } catch {
    return false;
  }
}

/** What the ledger's own row should hold here, given what it holds: the id, then each address. */
export function identityAt(here: Whereabouts | null, stored: string = randomUUID()): string {
  const [, ...addresses] = stored.split(' ');
  const own = here && encoded(here.address);
  if (own === null || addresses.includes(own)) return stored;
  if (addresses.length === 0) return `${stored} ${own}`;
  // Derived, so that two gateways which start together on a copy agree.
  const ofCopy = deriveId({ copyOf: stored, at: own });
  if (here?.isFile) {
    const isCopy = addresses.some((address) => isAnotherFile(decodeURI(address), here.address));
    return `${isCopy ? ofCopy : stored.slice(0, ID_LENGTH)} ${own}`;
  }
  const update = (detail: string): string =>
    `UPDATE ${LEDGER_TABLE} SET detail = '${detail}' WHERE entry_id = '${DATABASE_ROW}';`;
  throw new SetupError(
    [
      `This database is at ${own}, but its ledger was made at ${addresses.join(' and ')}. Run one of these in it, so that no write is carried out on the wrong one.`,
      `If it is a copy: ${update(`${ofCopy} ${own}`)}`,
      `If it is the same database, moved or under another address: ${update(`${stored} ${own}`)}`,
    ].join('\n  '),
  );
}

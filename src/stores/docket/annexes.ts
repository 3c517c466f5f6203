import type { AnnexPart } from '../../docket/docket.js';
import { type Database, query, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { itemsOf } from '../sql/lists.js';

export interface Annex {
  readonly part: AnnexPart;
  readonly content: string;
}

export const annexOf = (part: AnnexPart, content: string | undefined): Annex | null =>
  content === undefined ? null : { part, content };

export function* storeAnnex(sequence: number, { part, content }: Annex): Work<void> {
  yield* query(
    'INSERT INTO countersign.annexes (seq, part, content) VALUES ($1, $2, $3)',
    sequence,
    part,
    content,
  );
}

export async function readAnnex(
  database: Database,
  tenantId: string,
  entryId: string,
  part: AnnexPart,
): Promise<string | null> {
  const [found] = await database.all<{ content: string }>(
    `SELECT content FROM countersign.annexes WHERE part = $3
     AND seq = (SELECT seq FROM countersign.entries WHERE tenant = $1 AND entry_id = $2)`,
    keyOf(tenantId),
    keyOf(entryId),
    part,
  );
  return found?.content ?? null;
}

export function* removeAnnexes({ dialect }: Database, sequences: readonly number[]): Work<void> {
  const items = itemsOf(dialect, sequences);
  if (sequences.length > 0)
    yield* query(`DELETE FROM countersign.annexes WHERE seq ${items.among('$1')}`, items.value);
}

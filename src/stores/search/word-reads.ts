import type { Slice } from '../../docket/docket.js';
import type { WordRange } from '../../docket/search/words.js';
import type { Database } from '../sql/database.js';
import { itemsOf } from '../sql/lists.js';

/** The first entries past the slice's start that have a word of the range, in its order. */
export async function entriesWith(
  database: Database,
  tenant: string,
  { first, last }: WordRange,
  { limit, newestFirst, after }: Slice,
): Promise<number[]> {
  const [past, direction] = newestFirst ? ['<', 'DESC'] : ['>', 'ASC'];
  // Only the word's own index gives this order, so PostgreSQL cannot choose to walk all entries instead.
  const nextWord = (bound: string): string =>
    `SELECT word FROM countersign.words WHERE tenant = $1 AND word ${bound} AND word <= $3 ORDER BY word LIMIT 1`;
  const firstWithIt = `SELECT seq FROM countersign.words
    WHERE tenant = $1 AND word >= spelling.word AND word <= spelling.word AND seq ${past} $4
    ORDER BY word ${direction}, seq ${direction} LIMIT $5`;
  const entries =
    database.dialect === 'postgres'
      ? `spelling, LATERAL (${firstWithIt}) AS found`
      : `spelling CROSS JOIN countersign.words AS found ON found.tenant = $1 AND found.word = spelling.word AND found.seq IN
          (SELECT seq FROM countersign.words WHERE tenant = $1 AND word = spelling.word AND seq ${past} $4 ORDER BY seq ${direction} LIMIT $5)`;
  // It skips from one spelling to the next, so a common word costs no more than a page of its entries.
  const rows = await database.all<{ seq: number }>(
    `WITH RECURSIVE spelling (word) AS (
       SELECT (${nextWord('>= $2')})
       UNION ALL SELECT (${nextWord('> spelling.word')}) FROM spelling WHERE word IS NOT NULL)
     SELECT DISTINCT found.seq FROM ${entries} ORDER BY found.seq ${direction} LIMIT $5`,
    tenant,
    first,
    last,
    after ?? (newestFirst ? Number.MAX_SAFE_INTEGER : 0),
    limit,
  );
  return rows.map(({ seq }) => seq);
}

/** Those of these entries that have a word of the range. */
export async function having(
  database: Database,
  sequences: readonly number[],
  { first, last }: WordRange,
): Promise<number[]> {
  if (sequences.length === 0) return [];
  const { table, value } = itemsOf(database.dialect, sequences);
  // PostgreSQL could turn an EXISTS into a join that reads the whole table.
  const rows = await database.all<{ seq: number }>(
    `SELECT item.value AS seq FROM ${table('$1')} WHERE (SELECT word FROM countersign.words
       WHERE seq = item.value AND word >= $2 AND word <= $3 ORDER BY word LIMIT 1) IS NOT NULL`,
    value,
    first,
    last,
  );
  return rows.map(({ seq }) => seq);
}

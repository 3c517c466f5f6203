import { createGate } from '../../dist/gate/index.js';
import { openStorage } from '../../dist/stores/open-storage.js';
import { AT, allowAll, fileOne, proposalOf, turnOf } from '../../test/stores/proposals.js';
import { openBare } from '../docket/bare-driver.js';

export const FIRST_KEY = 10_000_000;
/** How many entries have the rare name, and how many failed, at any size. */
export const FEW = 5;

const FIRST_NAMES = ['ana', 'anabela', 'bruno', 'carla', 'diogo', 'eva', 'filipe'];
const LAST_NAMES = [
  'silva',
  'santos',
  'ferreira',
  'pereira',
  'oliveira',
  'costa',
  'martins',
  'sousa',
  'gomes',
];

const byTurns = (names: readonly string[]) =>
  `CASE n % ${names.length} ${names.map((name, place) => `WHEN ${place} THEN '${name}'`).join(' ')} END`;
const twoDigits = (number: string) => `substr(CAST(101 + ${number} AS text), 2)`;

/** The text of a sample entry, or one of its words, as it is in copy number `n`. */
function copied(text: string, size: number) {
  const day = `(n * 336 / ${size})`;
  return [
    ['substr(entry_id, 25)', 'CAST(100000000000 + n AS text)'],
    ["'77777777'", `CAST(${FIRST_KEY} + n AS text)`],
    ["'firstname'", byTurns(FIRST_NAMES)],
    ["'lastname'", `CASE WHEN n % ${size / FEW} = 7 THEN 'zabaleta' ELSE ${byTurns(LAST_NAMES)} END`],
    [`'${AT.slice(0, 10)}'`, `'2025-' || ${twoDigits(`${day} / 28`)} || '-' || ${twoDigits(`${day} % 28`)}`],
  ].reduce((sql, [from, to]) => `replace(${sql}, ${from}, ${to})`, text);
}

/** A year of settled entries. Two are filed and indexed by the product, and copied in SQL with their words. */
export async function historyOf(url: string, size: number) {
  const storage = await openStorage(url);
  const gate = createGate({
    docket: storage.docket,
    authorization: allowAll,
    clock: { now: () => new Date(AT) },
  });
  for (const outcome of ['executed', 'failed'] as const) {
    const proposal = proposalOf(77777777, { args: outcome }, { name: 'firstname lastname', city: 'Braga' });
    const entryId = await fileOne(gate, proposal);
    await gate.decide(entryId, { kind: 'approve' }, turnOf());
    await gate.markExecuted(entryId, outcome, null, turnOf());
  }
  await storage.audit.flush();
  await storage.indexEntries();

  const isSqlite = url.startsWith('sqlite:');
  const bare = await openBare(url);
  const copies = (select: string, samples: string) => `
    WITH RECURSIVE numbers (n) AS (SELECT CAST(3 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < ${size}),
      samples AS MATERIALIZED (SELECT * FROM ${samples})
    ${select} FROM numbers CROSS JOIN samples WHERE (state = 'failed') = (n % ${size / FEW} = 9 AND n > 9)`;
  await bare.run('DROP INDEX countersign.words_by_tenant');
  await bare.run(
    copies(
      `INSERT INTO countersign.words (seq, word, tenant) SELECT n, ${copied('word', size)}, tenant`,
      'countersign.words JOIN countersign.entries USING (seq, tenant)',
    ),
  );
  await bare.run('CREATE INDEX words_by_tenant ON countersign.words (tenant, word, seq)');
  await bare.run(
    copies(
      `INSERT INTO countersign.entries (seq, tenant, entry_id, conversation, tool, proposer, queue, state, ends_at, body)
       ${isSqlite ? '' : 'OVERRIDING SYSTEM VALUE'}
       SELECT n, tenant, ${copied('entry_id', size)}, conversation, tool, proposer, queue, state, ends_at, ${copied('body', size)}`,
      'countersign.entries',
    ),
  );
  // What autovacuum does by itself as a real Docket grows.
  await bare.run(isSqlite ? 'PRAGMA wal_checkpoint(TRUNCATE)' : 'VACUUM ANALYZE');
  await bare.close();
  const count = await gate.count({ tenantId: 'acme' });
  if (count !== size) throw new Error(`the Docket was filled wrongly: ${count}`);
  return storage;
}

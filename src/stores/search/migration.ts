import type { Database } from '../sql/database.js';

/** Entries of earlier formats are queued like new ones, so the migration is quick however many there are. */
export function searchIndex(dialect: Database['dialect']): string {
  const isSqlite = dialect === 'sqlite';
  const key = isSqlite ? 'text' : 'text COLLATE "C"';
  return `
    CREATE TABLE countersign.words (
      seq bigint NOT NULL,
      word ${key} NOT NULL,
      tenant ${key} NOT NULL,
      PRIMARY KEY (seq, word)
    ) ${isSqlite ? 'WITHOUT ROWID' : ''};
    CREATE INDEX words_by_tenant ON countersign.words (tenant, word, seq);

    -- A place is never used twice, so an indexer can tell that another has done its work.
    CREATE TABLE countersign.words_queue (
      place ${isSqlite ? 'INTEGER PRIMARY KEY AUTOINCREMENT' : 'bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY'},
      tenant ${key} NOT NULL,
      entry_id ${key} NOT NULL
    );
    INSERT INTO countersign.words_queue (tenant, entry_id)
      SELECT tenant, entry_id FROM countersign.entries WHERE state <> 'retired' ORDER BY seq;`;
}

import { auditTimeIndex } from '../audit/time-index.js';
import { conversationTables } from '../conversations/migration.js';
import { pausedReceivers } from '../outbox/migration.js';
import { searchIndex } from '../search/migration.js';
import { keptContractsTable } from '../sql-kept-contracts.js';
import type { Database } from './database.js';

export type Migration = (dialect: Database['dialect']) => string;

/** "CSND", in the header of the file. */
export const SQLITE_APPLICATION_ID = 0x4353_4e44;

// PostgreSQL has no INDEXED BY. With these expressions no other index fits the count, whatever the statistics say.
const BY_PROPOSER = {
  sqlite: "(tenant, proposer, tool, state, ends_at) WHERE state = 'pending'",
  postgres: "((tenant || ''), proposer, tool, ends_at) WHERE state || '' = 'pending'",
};

const ENQUEUE_EVENTS = `FOREACH event IN ARRAY string_to_array(events, chr(10)) LOOP
      INSERT INTO countersign.audit_queue (content) VALUES (event);
    END LOOP;`;

// A write and its audit events take one round trip, and several writes can share it. A statement's snapshot
// predates any lock that it takes, but each statement in a function gets a new one, so a count is current.
const WRITE_FUNCTIONS = `
  CREATE FUNCTION countersign.file_entry(
    text, text, text, text, text, text, text, bigint, text, filed_at bigint, max_pending bigint, events text
  ) RETURNS bigint LANGUAGE plpgsql AS $$
  DECLARE written bigint; event text;
  BEGIN
    IF max_pending IS NOT NULL THEN
      PERFORM pg_advisory_xact_lock(hashtextextended(concat_ws(' ', 'countersign pending', $1, $5, $4), 0));
      IF max_pending <= (SELECT count(*) FROM countersign.entries
        WHERE state || '' = 'pending' AND tenant || '' = $1 AND proposer = $5 AND tool = $4 AND ends_at > filed_at)
      THEN RETURN NULL; END IF;
    END IF;
    INSERT INTO countersign.entries (tenant, entry_id, conversation, tool, proposer, queue, state, ends_at, body)
      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (tenant, entry_id) DO NOTHING RETURNING seq INTO written;
    IF NOT FOUND THEN RETURN NULL; END IF;
    ${ENQUEUE_EVENTS}
    RETURN written;
  END $$;

  CREATE FUNCTION countersign.replace_entry(text, text, bigint, integer, text, bigint, text, events text)
  RETURNS bigint LANGUAGE plpgsql AS $$
  DECLARE event text;
  BEGIN
    UPDATE countersign.entries SET revision = revision + 1, state = $5, ends_at = $6, body = $7
      WHERE tenant = $1 AND entry_id = $2 AND seq + 0 = $3 AND revision = $4;
    IF NOT FOUND THEN RETURN NULL; END IF;
    ${ENQUEUE_EVENTS}
    RETURN $3;
  END $$;`;

const first: Migration = (dialect) => {
  const isSqlite = dialect === 'sqlite';
  // On SQLite only the spelling INTEGER makes a primary key the row's own id.
  const integer = isSqlite ? 'INTEGER' : 'bigint';
  const serial = isSqlite ? 'INTEGER PRIMARY KEY' : 'bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY';
  const key = isSqlite ? 'text' : 'text COLLATE "C"';
  return `
    ${isSqlite ? `PRAGMA application_id = ${SQLITE_APPLICATION_ID};` : ''}
    CREATE TABLE countersign.migrations (format integer PRIMARY KEY, applied_by text NOT NULL);

    -- PostgreSQL gets no index on seq alone: its planner would walk the whole history along it for a page.
    -- An entry of ordinary size is not worth compressing at each change.
    CREATE TABLE countersign.entries (
      seq ${isSqlite ? serial : 'bigint GENERATED ALWAYS AS IDENTITY'},
      tenant ${key} NOT NULL,
      entry_id ${key} NOT NULL,
      conversation ${key},
      tool ${key},
      proposer ${key},
      queue ${key},
      state ${key} NOT NULL,
      ends_at bigint NOT NULL,
      warned integer NOT NULL DEFAULT 0,
      revision integer NOT NULL DEFAULT 0,
      body text NOT NULL,
      ${isSqlite ? 'UNIQUE' : 'PRIMARY KEY'} (tenant, entry_id)
    ) ${isSqlite ? '' : 'WITH (toast_tuple_target = 4080)'};
    CREATE INDEX entries_by_state ON countersign.entries (state, seq);
    CREATE INDEX entries_by_tenant ON countersign.entries (state, tenant, seq, ends_at);
    CREATE INDEX entries_by_end ON countersign.entries (state, ends_at${isSqlite ? '' : ', seq'})
      WHERE state <> 'outstanding';
    CREATE INDEX entries_by_proposer ON countersign.entries ${BY_PROPOSER[dialect]};
    ${isSqlite ? '' : WRITE_FUNCTIONS}

    CREATE TABLE countersign.claims (
      tenant ${key},
      kind ${key},
      claim ${key},
      uses bigint NOT NULL,
      PRIMARY KEY (tenant, kind, claim)
    );

    CREATE TABLE countersign.audit_queue (id ${serial}, content text NOT NULL);
    CREATE TABLE countersign.audit (
      seq ${integer} PRIMARY KEY,
      hash text NOT NULL,
      tenant ${key},
      kind ${key},
      digest text,
      erased_by bigint,
      content text
    );
    CREATE INDEX audit_by_tenant ON countersign.audit (tenant, kind, seq);
    CREATE TABLE countersign.audit_head (
      one ${integer} PRIMARY KEY CHECK (one = 1),
      seq bigint NOT NULL,
      hash text NOT NULL,
      start_seq bigint NOT NULL,
      start_hash text NOT NULL
    );
    INSERT INTO countersign.audit_head VALUES (1, 0, '${'0'.repeat(64)}', 0, '${'0'.repeat(64)}');

    CREATE TABLE countersign.outbox_receivers (receiver ${key} PRIMARY KEY, seq bigint NOT NULL);
    CREATE TABLE countersign.outbox (
      place ${serial},
      receiver ${key} NOT NULL,
      id ${key} NOT NULL,
      tenant ${key} NOT NULL,
      notice text NOT NULL,
      attempts integer NOT NULL DEFAULT 0,
      due_at bigint,
      keep_until bigint NOT NULL,
      UNIQUE (receiver, id)
    );
    CREATE INDEX outbox_by_due ON countersign.outbox (receiver, due_at, place);

    CREATE TABLE countersign.tokens (
      id ${key} PRIMARY KEY,
      hash ${key} NOT NULL UNIQUE,
      role text NOT NULL CHECK (role IN ('agent', 'reviewer')),
      name text NOT NULL,
      tenant text NOT NULL,
      created_at bigint NOT NULL,
      expires_at bigint,
      revoked_at bigint
    );
    CREATE TABLE countersign.sign_ins (
      hash ${key} PRIMARY KEY,
      kind text NOT NULL,
      name text NOT NULL,
      tenant text NOT NULL,
      token_id ${key},
      expires_at bigint NOT NULL
    );
    CREATE INDEX sign_ins_by_expiry ON countersign.sign_ins (expires_at);

    CREATE TABLE countersign.inboxes (
      origin ${key} PRIMARY KEY,
      kind text NOT NULL,
      secret text NOT NULL,
      place bigint NOT NULL
    );

    CREATE TABLE countersign.budgets (
      budget ${key} PRIMARY KEY,
      retries double precision NOT NULL,
      tokens double precision NOT NULL,
      cost_usd double precision NOT NULL,
      started_at double precision NOT NULL,
      last_charged_at double precision NOT NULL
    );`;
};

// Each column holds JSON.
const rolesAndAttributes: Migration = () => `
  ALTER TABLE countersign.tokens ADD COLUMN roles text NOT NULL DEFAULT '[]';
  ALTER TABLE countersign.tokens ADD COLUMN attributes text NOT NULL DEFAULT '{}';
  ALTER TABLE countersign.tokens ADD COLUMN contract text;
  CREATE TABLE countersign.contracts (name text PRIMARY KEY);
  ALTER TABLE countersign.sign_ins ADD COLUMN roles text NOT NULL DEFAULT '[]';`;

const FILE_ENTRY_WITH_LIKENESS = `
  DROP FUNCTION countersign.file_entry;
  CREATE FUNCTION countersign.file_entry(
    text, text, text, text, text, text, text, bigint, text, text, filed_at bigint, max_pending bigint, events text
  ) RETURNS bigint LANGUAGE plpgsql AS $$
  DECLARE written bigint; event text;
  BEGIN
    IF max_pending IS NOT NULL THEN
      PERFORM pg_advisory_xact_lock(hashtextextended(concat_ws(' ', 'countersign pending', $1, $5, $4), 0));
      IF max_pending <= (SELECT count(*) FROM countersign.entries
        WHERE state || '' = 'pending' AND tenant || '' = $1 AND proposer = $5 AND tool = $4 AND ends_at > filed_at)
      THEN RETURN NULL; END IF;
    END IF;
    INSERT INTO countersign.entries (tenant, entry_id, conversation, tool, proposer, queue, state, ends_at, body, likeness)
      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (tenant, entry_id) DO NOTHING RETURNING seq INTO written;
    IF NOT FOUND THEN RETURN NULL; END IF;
    ${ENQUEUE_EVENTS}
    RETURN written;
  END $$;`;

const twinsAndDeclarations: Migration = (dialect) => `
  ALTER TABLE countersign.entries ADD COLUMN likeness text${dialect === 'sqlite' ? '' : ' COLLATE "C"'};
  CREATE INDEX entries_by_likeness ON countersign.entries (likeness, tenant, state, seq) WHERE likeness IS NOT NULL;
  ${dialect === 'sqlite' ? '' : FILE_ENTRY_WITH_LIKENESS}
  CREATE TABLE countersign.declarations (queue text PRIMARY KEY, terms text NOT NULL);`;

const second: Migration = (dialect) => rolesAndAttributes(dialect) + twinsAndDeclarations(dialect);

const ANNEXES = `
  CREATE TABLE countersign.annexes (
    seq bigint NOT NULL,
    part text NOT NULL,
    content text NOT NULL,
    PRIMARY KEY (seq, part)
  );`;

const third: Migration = (dialect) => searchIndex(dialect) + ANNEXES;

const FOURTH_PARTS: readonly Migration[] = [
  keptContractsTable,
  pausedReceivers,
  auditTimeIndex,
  conversationTables,
];

const fourth: Migration = (dialect) => FOURTH_PARTS.map((part) => part(dialect)).join('');

/** A Docket's format is the number of these that it has had. One that is released is never edited. */
export const MIGRATIONS: readonly Migration[] = [first, second, third, fourth];

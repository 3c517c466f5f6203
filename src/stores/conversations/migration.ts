import type { Database } from '../sql/database.js';

/** A part holds the messages of one call, so that an append never rewrites what came before. */
export function conversationTables(dialect: Database['dialect']): string {
  const isSqlite = dialect === 'sqlite';
  const key = isSqlite ? 'text' : 'text COLLATE "C"';
  return `
    CREATE TABLE countersign.conversations (
      id ${isSqlite ? 'INTEGER' : 'bigint GENERATED ALWAYS AS IDENTITY'} PRIMARY KEY,
      tenant ${key} NOT NULL,
      conversation ${key} NOT NULL,
      owner ${key} NOT NULL,
      version bigint NOT NULL DEFAULT 0,
      messages integer NOT NULL DEFAULT 0,
      bytes integer NOT NULL DEFAULT 0,
      changed_at bigint NOT NULL,
      UNIQUE (tenant, conversation, owner)
    );
    CREATE INDEX conversations_by_change ON countersign.conversations (changed_at);
    CREATE INDEX conversations_by_tenant ON countersign.conversations (tenant, changed_at);
    CREATE TABLE countersign.conversation_parts (
      id bigint NOT NULL,
      version bigint NOT NULL,
      body text NOT NULL,
      PRIMARY KEY (id, version)
    );`;
}

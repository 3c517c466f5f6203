import { type Clock, systemClock } from '../common/clock.js';
import { SqlAuditLog } from './audit/sql-audit-log.js';
import { ChangeFeed } from './change-feed.js';
import { sqlConversation } from './conversations/sql-conversation.js';
import { backlogOf } from './docket/backlog.js';
import { SqlDocket } from './docket/sql-docket.js';
import { SqlSignIns } from './identity/sql-sign-ins.js';
import { SqlTokens } from './identity/sql-tokens.js';
import { SqlOutbox } from './outbox/sql-outbox.js';
import { openDatabase } from './sql/open-database.js';
import { SqlBudgetStore } from './sql-budget-store.js';
import { SqlDeclarations } from './sql-declarations.js';
import { SqlInboxes } from './sql-inboxes.js';
import { SqlKeptContracts } from './sql-kept-contracts.js';
import type { Storage } from './storage.js';

export interface StorageOptions {
  /** Whether to make the Docket if there is none. The default is true. */
  readonly create?: boolean | undefined;
  /** Dates audit records, tokens and notices. */
  readonly clock?: Clock | undefined;
  /** Is told when audit records can no longer be stored. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

/** Opens `sqlite:PATH`, `postgres://…` or `memory:`. It throws `SetupError` if it cannot. */
export async function openStorage(
  url: string,
  { create = true, clock = systemClock, onError = () => {} }: StorageOptions = {},
): Promise<Storage> {
  const database = await openDatabase(url, create);
  const audit = new SqlAuditLog(database, clock, onError);
  const sealSoon = (): void => audit.sealSoon();
  const feed = new ChangeFeed(database, sealSoon);
  const docket = new SqlDocket(database, clock, audit, feed);
  return {
    docket,
    declarations: new SqlDeclarations(database),
    contracts: new SqlKeptContracts(database, clock),
    conversation: (place) => sqlConversation(database, clock, place),
    tokens: new SqlTokens(database, clock, sealSoon),
    signIns: new SqlSignIns(database, clock),
    inboxes: new SqlInboxes(database),
    audit,
    budgets: new SqlBudgetStore(database),
    outbox: async (name) => {
      await audit.flush();
      return SqlOutbox.open(database, clock, name);
    },
    resumeOutboxes: async () => {
      await audit.flush();
      return SqlOutbox.resumeAll(database, clock);
    },
    subscribe: (listener) => feed.subscribe(listener),
    backlog: (now) => backlogOf(database, now),
    indexEntries: (signal) => docket.index(signal),
    healthy: () =>
      database.all('SELECT seq FROM countersign.audit_head').then(
        () => !audit.isFailing,
        () => false,
      ),
    close: async () => {
      try {
        await feed.close();
        await audit.close();
      } finally {
        await database.close();
      }
    },
  };
}

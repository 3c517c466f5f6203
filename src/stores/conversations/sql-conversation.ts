import type { Clock } from '../../common/clock.js';
import type { Json } from '../../common/json.js';
import { LIMITS } from '../../gate/input/limits.js';
import { isName } from '../../gate/input/values.js';
import { type Database, forUpdate, query, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { type Conversation, ConversationError, type ConversationGuard } from './conversation.js';
import { batchOf, faultOfSize, type Size } from './message-batch.js';
import { deleteConversations } from './removal.js';

export interface ConversationPlace<Entry> {
  readonly tenantId: string;
  readonly conversationId: string | undefined;
  /** Keeps apart the callers of one tenant who give the same id. */
  readonly owner: string;
  waiting(conversationId: string): Promise<Entry[]>;
}

interface Head extends Size {
  readonly id: number;
  readonly version: number;
}

const NAMED = 'tenant = $1 AND conversation = $2 AND owner = $3';

// The update changes nothing. It takes the row's lock, which puts writers in turn.
const LOCK_HEAD = `
  INSERT INTO countersign.conversations AS held (tenant, conversation, owner, changed_at) VALUES ($1, $2, $3, $4)
  ON CONFLICT (tenant, conversation, owner) DO UPDATE SET version = held.version
  RETURNING id, version, messages, bytes`;

// One statement, so that it sees no half of another's change.
const READ_PARTS = `
  SELECT version, body FROM countersign.conversation_parts
  WHERE id = (SELECT id FROM countersign.conversations WHERE ${NAMED}) ORDER BY version`;

export function sqlConversation<Entry>(
  database: Database,
  clock: Clock,
  { tenantId, conversationId, owner, waiting }: ConversationPlace<Entry>,
): Conversation<Entry> {
  const checkedId = (): string => checked(conversationId, 'conversationId');
  const keys = (): string[] => [checked(tenantId, 'tenant'), checkedId(), owner].map(keyOf);

  async function store(
    messages: readonly unknown[],
    keepsEarlier: boolean,
    { ifVersion }: ConversationGuard = {},
  ): Promise<number> {
    if (ifVersion !== undefined && !Number.isSafeInteger(ifVersion))
      throw new ConversationError('invalid-request', 'ifVersion must be a version that a call returned.');
    const [name, batch, now] = [keys(), batchOf(messages), clock.now().getTime()];
    // A refusal is returned, since a throw would cost PostgreSQL its connection.
    const outcome = await database.transaction(function* (): Work<number | ConversationError> {
      const [head] = (yield* query<Head>(LOCK_HEAD, ...name, now)) as [Head];
      const kept = keepsEarlier ? head : { messages: 0, bytes: 0 };
      const size = { messages: kept.messages + batch.messages, bytes: kept.bytes + batch.bytes };
      const fault = faultOfVersion(head.version, ifVersion) ?? faultOfSize(size);
      if (fault || (keepsEarlier && batch.messages === 0)) {
        if (head.version === 0) yield* deleteConversations(database, [head.id]);
        return fault ?? head.version;
      }
      const version = head.version + 1;
      if (!keepsEarlier) yield* query('DELETE FROM countersign.conversation_parts WHERE id = $1', head.id);
      yield* query(
        'INSERT INTO countersign.conversation_parts VALUES ($1, $2, $3)',
        head.id,
        version,
        batch.body,
      );
      yield* query(
        'UPDATE countersign.conversations SET version = $2, messages = $3, bytes = $4, changed_at = $5 WHERE id = $1',
        ...[head.id, version, size.messages, size.bytes, now],
      );
      return version;
    });
    if (outcome instanceof ConversationError) throw outcome;
    return outcome;
  }

  return {
    async rehydrate<Message = Json>() {
      const parts = await database.all<{ version: number; body: string }>(READ_PARTS, ...keys());
      return {
        messages: parts.flatMap(({ body }): Message[] => JSON.parse(body)),
        version: parts.at(-1)?.version ?? 0,
        waiting: await waiting(checkedId()),
      };
    },
    append: (messages, guard) => store(messages, true, guard),
    replace: (messages, guard) => store(messages, false, guard),
    async remove() {
      const name = keys();
      await database.transaction(function* () {
        const find = `SELECT id FROM countersign.conversations WHERE ${NAMED} ${forUpdate(database)}`;
        const [head] = yield* query<Pick<Head, 'id'>>(find, ...name);
        if (head) yield* deleteConversations(database, [head.id]);
      });
    },
  };
}

function checked(name: string | undefined, what: string): string {
  if (isName(name)) return name;
  throw new ConversationError(
    'invalid-request',
    `A stored conversation needs a ${what}: 1 to ${LIMITS.nameLength} characters of well-formed text.`,
  );
}

function faultOfVersion(version: number, expected = version): ConversationError | null {
  if (version === expected) return null;
  return new ConversationError(
    'version-mismatch',
    `Nothing was stored: the conversation is at version ${version}, not ${expected}. Rehydrate it, and try again.`,
  );
}

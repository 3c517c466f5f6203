import type { Clock } from '../common/clock.js';
import type { Docket } from '../docket/docket.js';
import type { Gate } from '../gate/gate.js';
import type { EntryView } from '../gate/requests.js';
import { waitingEntries } from '../gate/waiting-entries.js';
import type { Conversation } from './conversations/conversation.js';
import { openStorage } from './open-storage.js';

export { SetupError } from '../common/setup-error.js';
export { type Conversation, ConversationError } from './conversations/conversation.js';
export { StorageError } from './storage-error.js';

export interface DocketStore {
  /** Pass it to `createGate`. */
  readonly docket: Docket;
  /** A conversation's messages, with its entries as `gate.rehydrate` gives them. You check whose it is. */
  conversation(
    gate: Gate,
    scope: { readonly tenantId: string; readonly conversationId: string },
  ): Conversation<EntryView>;
  /** Lets go of the database. */
  close(): Promise<void>;
}

/**
 * Opens the Docket at `sqlite:PATH`, `postgres://…` or `memory:`, and makes it if there is none, unless
 * `create` is false. `clock` dates the audit log. It throws a `SetupError` if it cannot.
 */
export async function openDocket(
  url: string,
  options?: { readonly create?: boolean | undefined; readonly clock?: Clock | undefined },
): Promise<DocketStore> {
  const { docket, conversation, close } = await openStorage(url, options);
  return {
    docket,
    conversation: (gate, { tenantId, conversationId }) =>
      conversation({
        tenantId,
        conversationId,
        owner: '',
        waiting: () => waitingEntries(gate, { tenantId, conversationId }),
      }),
    close,
  };
}

import type { Json } from '../../common/json.js';

export interface ConversationGuard {
  /** Changes nothing, and throws `version-mismatch`, unless the conversation is still at this version. */
  readonly ifVersion?: number | undefined;
}

export interface Transcript<Message = Json> {
  /** In the order that they were stored. */
  readonly messages: Message[];
  /** Each change adds 1. It is 0 if nothing is stored. */
  readonly version: number;
}

/** One conversation's messages, which are any JSON, and its entries. A refusal is a `ConversationError`. */
export interface Conversation<Entry> {
  /** The messages, which are not checked against `Message`, and the entries that are pending or not yet executed. */
  rehydrate<Message = Json>(): Promise<Transcript<Message> & { readonly waiting: Entry[] }>;
  /** Stores all or none, with no other call's messages among them. Returns the new version. */
  append(messages: readonly unknown[], guard?: ConversationGuard): Promise<number>;
  /** Stores these in place of all the others, as after a summary. Returns the new version. */
  replace(messages: readonly unknown[], guard?: ConversationGuard): Promise<number>;
  /** Deletes the messages. The entries stay. */
  remove(): Promise<void>;
}

export class ConversationError extends Error {
  override name = 'ConversationError';

  constructor(
    readonly code: 'invalid-request' | 'limit-exceeded' | 'version-mismatch',
    message: string,
  ) {
    super(message);
  }
}

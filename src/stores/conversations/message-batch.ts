import { checkJson } from '../../gate/input/json.js';
import { CallerError, Refusal } from '../../protocol/refusal.js';
import { ConversationError } from './conversation.js';

/** Of one conversation. They bound the time that reading or removing it takes. */
const MOST_MESSAGES = 10_000;
const MOST_BYTES = 4 * 2 ** 20;

export interface Size {
  readonly messages: number;
  readonly bytes: number;
}

/** The messages of one call. */
export interface MessageBatch extends Size {
  /** A JSON array. */
  readonly body: string;
}

export function faultOfSize({ messages, bytes }: Size): ConversationError | null {
  if (messages <= MOST_MESSAGES && bytes <= MOST_BYTES) return null;
  return new ConversationError(
    'limit-exceeded',
    `Nothing was stored: a conversation holds at most ${MOST_MESSAGES} messages and ${MOST_BYTES} bytes of JSON. Shorten it with replace(), or start another.`,
  );
}

export function batchOf(messages: readonly unknown[]): MessageBatch {
  if (!Array.isArray(messages))
    throw new ConversationError('invalid-request', 'The messages must be a list, even of one.');
  const texts: string[] = [];
  let bytes = 0;
  for (const [index, message] of messages.entries()) {
    const text = jsonOf(message, `Message ${index + 1}`);
    texts.push(text);
    bytes += Buffer.byteLength(text);
    const fault = faultOfSize({ messages: messages.length, bytes });
    if (fault) throw fault;
  }
  return { body: `[${texts}]`, messages: texts.length, bytes };
}

/** What would come back as something else, such as a `Date` or a buffer, is refused. */
function jsonOf(message: unknown, what: string): string {
  try {
    checkJson(message, what, 'recordLength');
    return JSON.stringify(message);
  } catch (error) {
    if (error instanceof Refusal) throw new ConversationError('limit-exceeded', error.message);
    throw error instanceof CallerError ? new ConversationError('invalid-request', error.message) : error;
  }
}

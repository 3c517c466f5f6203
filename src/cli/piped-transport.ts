import type { Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { exactInput } from './exact-input.js';

/** MCP over standard input and output. The SDK's own closes at the end of input, with calls still unanswered. */
export class PipedTransport extends StdioServerTransport {
  /** Input has ended and each call has its answer, or the client has gone. */
  readonly done: Promise<void>;
  readonly #input: Transform;
  readonly #unanswered = new Set<RequestId>();
  #hasEnded = false;
  #finish = (): void => {};

  constructor() {
    const input = exactInput();
    super(input);
    this.#input = input;
    this.done = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  override async start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      this.#receive(message);
      deliver?.(message);
    };
    await super.start();
    process.stdin.pipe(this.#input, { end: false });
    void finished(process.stdin)
      .catch((error) => this.onerror?.(error))
      .then(() => this.#endInput());
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    try {
      await super.send(message);
    } finally {
      if (!('method' in message)) this.#settle(message.id);
    }
  }

  override async close(): Promise<void> {
    process.stdin.unpipe(this.#input).pause();
    await super.close();
    this.#finish();
  }

  #receive(message: JSONRPCMessage): void {
    if (!('method' in message)) return;
    if (message.method === 'notifications/cancelled') this.#settle(message.params?.requestId);
    // A subscription is answered only when the server closes.
    else if ('id' in message && message.method !== 'subscriptions/listen') this.#unanswered.add(message.id);
  }

  #endInput(): void {
    // The last message may lack its newline.
    this.#input.write('\n', () =>
      setImmediate(() => {
        this.#hasEnded = true;
        this.#settle(undefined);
      }),
    );
  }

  #settle(id: unknown): void {
    this.#unanswered.delete(id as RequestId);
    if (this.#hasEnded && this.#unanswered.size === 0) this.#finish();
  }
}

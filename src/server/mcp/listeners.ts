import type { ServerResponse } from 'node:http';
import type { Identity } from '../../identity/identity.js';
import { HttpError } from '../http/http-error.js';
import { callerKey } from '../http/rate-limits.js';

const MOST_EACH = 256;
const KEEP_ALIVE_MS = 25_000;
const TOOLS_CHANGED = `event: message\ndata: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n`;

interface Listener {
  send?(text: string): void;
  end(): void;
}

/** The requests that clients hold open to hear that the tools have changed. They are told nothing else. */
export class Listeners {
  readonly #byCaller = new Map<string, Set<Listener>>();
  readonly #timer = setInterval(() => this.#send(':\n\n'), KEEP_ALIVE_MS).unref();
  #isClosed = false;

  /** Counts a request until it closes. The SDK writes to a current client's. */
  add(agent: Identity, response: ServerResponse, listener: Listener): void {
    const key = callerKey(agent);
    const own = this.#byCaller.get(key) ?? new Set();
    if (own.size >= MOST_EACH)
      throw new HttpError(429, 'rate-limited', `One agent may hold ${MOST_EACH} streams open.`);
    if (this.#isClosed || response.destroyed) {
      listener.end();
      return;
    }
    this.#byCaller.set(key, own.add(listener));
    response.once('close', () => {
      own.delete(listener);
      if (own.size === 0) this.#byCaller.delete(key);
    });
  }

  /** The stream that a client of the 2025 protocol opens with GET, which the SDK serves only with sessions. */
  stream(agent: Identity, response: ServerResponse): Response {
    let open: ReadableStreamDefaultController<Uint8Array> | null = null;
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        open = controller;
        controller.enqueue(Buffer.from(':\n\n'));
      },
      cancel() {
        open = null;
      },
    });
    this.add(agent, response, {
      send: (text) => open?.enqueue(Buffer.from(text)),
      end() {
        open?.close();
        open = null;
      },
    });
    const headers = { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' };
    return new Response(body, { headers });
  }

  toolsChanged(): void {
    this.#send(TOOLS_CHANGED);
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#timer);
    for (const own of this.#byCaller.values()) for (const listener of own) listener.end();
  }

  #send(text: string): void {
    for (const own of this.#byCaller.values()) for (const listener of own) listener.send?.(text);
  }
}

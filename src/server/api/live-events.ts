import type { Clock } from '../../common/clock.js';
import type { Identity } from '../../identity/identity.js';
import type { EntryChange } from '../../stores/storage.js';
import type { LiveEvents } from '../api-types.js';
import { HttpError } from '../http/http-error.js';
import { callerKey } from '../http/rate-limits.js';

const MOST_STREAMS_EACH = 32;
const MOST_UNSENT_EVENTS = 2000;
const RECHECK_MS = 2000;

const frame = <Name extends keyof LiveEvents>(name: Name, data: LiveEvents[Name]): string =>
  `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;

/** The open event streams of one server. */
export class LiveEventHub {
  readonly #streams = new Set<LiveStream>();
  #closed = false;

  constructor(private readonly clock: Clock) {}

  open(caller: Identity, identify: () => Promise<Identity | null>): ReadableStream<Uint8Array> {
    const own = [...this.#streams].filter((stream) => callerKey(stream.caller) === callerKey(caller));
    if (own.length >= MOST_STREAMS_EACH)
      throw new HttpError(
        429,
        'rate-limited',
        `One reviewer may hold ${MOST_STREAMS_EACH} event streams open.`,
      );
    const stream: LiveStream = new LiveStream(caller, identify, () => this.#streams.delete(stream));
    this.#streams.add(stream);
    stream.write(`retry: 1000\n${frame('ready', { now: this.clock.now().toISOString() })}`);
    if (this.#closed) stream.end();
    return stream.body;
  }

  publish({ tenantId, kind, entryId, status, execution }: EntryChange): void {
    for (const stream of this.#streams)
      if (stream.caller.tenant === tenantId)
        stream.send(frame('entry', { kind, entryId, status, execution }));
  }

  close(): void {
    this.#closed = true;
    for (const stream of this.#streams) stream.end();
  }
}

/** Nothing is sent until the credential has been checked again. A client that falls behind is cut off, and reconnects. */
class LiveStream {
  readonly body: ReadableStream<Uint8Array>;
  readonly #waiting: string[] = [];
  readonly #timer = setInterval(() => this.#flush(), RECHECK_MS);
  #controller: ReadableStreamDefaultController<Uint8Array> | null = null;
  #flushing = false;

  constructor(
    readonly caller: Identity,
    private readonly identify: () => Promise<Identity | null>,
    private readonly onEnd: () => void,
  ) {
    const start = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
      this.#controller = controller;
    };
    this.body = new ReadableStream(
      { start, cancel: () => this.#release() },
      { highWaterMark: MOST_UNSENT_EVENTS },
    );
  }

  send(event: string): void {
    if (this.#waiting.push(event) > MOST_UNSENT_EVENTS) this.end();
    else void this.#flush();
  }

  write(text: string): void {
    if (this.#controller?.desiredSize === 0) this.end();
    this.#controller?.enqueue(Buffer.from(text));
  }

  end(): void {
    this.#controller?.close();
    this.#release();
  }

  #release(): void {
    this.#controller = null;
    clearInterval(this.#timer);
    this.onEnd();
  }

  async #flush(): Promise<void> {
    if (this.#flushing) return;
    this.#flushing = true;
    const count = this.#waiting.length;
    // While the Docket is down nobody can be vouched for, so the events wait.
    const identity = await this.identify().catch(() => undefined);
    this.#flushing = false;
    if (identity === null) {
      this.write(frame('signed-out', {}));
      return this.end();
    }
    const events = identity ? this.#waiting.splice(0, count) : [];
    for (const event of events) this.write(event);
    // A comment keeps proxies from closing a quiet stream.
    if (events.length === 0) this.write(':\n\n');
    if (identity && this.#controller && this.#waiting.length > 0) void this.#flush();
  }
}

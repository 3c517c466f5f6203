// HTTP to one coordinator, with the retries that Trino's protocol asks of a client.
import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../common/setup-error.js';
import { dial, KEEP_ALIVE_MS } from '../connect/socket.js';
import { HandshakeError, prepareTls } from '../connect/tls.js';
import { EngineError } from '../engine-error.js';
import type { TrinoAddress } from './address.js';

export interface Exchange {
  readonly method: 'POST' | 'GET' | 'DELETE';
  readonly path: string;
  readonly body?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal: AbortSignal;
  /** A longer answer is dropped unread. */
  readonly mostBytes: number;
}

const BUSY = [429, 502, 503, 504];
const FIRST_PAUSE_MS = 50;
/** The pauses double, so a busy server is given about 13 s, and a broken connection 0.2 s. */
const MOST_TRIES = { busy: 9, broken: 3 };

export class TrinoLink {
  readonly #agent = new Agent({ keepAlive: true });

  constructor(private readonly address: TrinoAddress) {
    const { host, port, tls, connectTimeoutMs } = address;
    const encrypt = tls && prepareTls(tls);
    this.#agent.createConnection = (_, done): undefined => {
      dial<Duplex>({ host, port }, { connectTimeoutMs, keepAliveMs: KEEP_ALIVE_MS }, async (socket) =>
        encrypt ? encrypt(socket, host) : socket,
      ).then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, undefined as never),
      );
    };
  }

  /** The answer's text, or null if it is too long. Every request of the protocol is safe to send again. */
  async send(exchange: Exchange): Promise<string | null> {
    const { signal } = exchange;
    for (let tries = 1; ; tries++) {
      let pauseMs = FIRST_PAUSE_MS * 2 ** (tries - 1);
      try {
        const response = await this.#request(exchange);
        const { statusCode: status = 0, headers } = response;
        const text = await textOf(response, exchange.mostBytes);
        if (status === 200 || status === 204) return text;
        if (!BUSY.includes(status) || tries >= MOST_TRIES.busy) throw refusal(status, text ?? '');
        pauseMs = Math.max(pauseMs, 1000 * Number(headers['retry-after']) || 0);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof EngineError) throw error;
        if (error instanceof HandshakeError || tries >= MOST_TRIES.broken)
          throw new EngineError('connection', `Trino cannot be reached: ${messageOf(error)}`, {
            cause: error,
          });
      }
      await sleep(pauseMs, null, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  close(): void {
    this.#agent.destroy();
  }

  async #request({ method, path, body, headers, signal }: Exchange): Promise<IncomingMessage> {
    const { host, port, headers: own } = this.address;
    const sent = request({
      agent: this.#agent,
      host,
      port,
      method,
      path,
      signal,
      headers: { ...own, ...headers },
    });
    // Once the answer has begun, a failure is met in reading it.
    sent.on('error', () => {}).end(body);
    const [response] = await once(sent, 'response', { signal });
    return response;
  }
}

async function textOf(response: IncomingMessage, mostBytes: number): Promise<string | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > mostBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function refusal(status: number, text: string): EngineError {
  const said = text.startsWith('<') ? '' : text.split('\n', 1).join('').slice(0, 200);
  const cause =
    status === 401 || status === 403
      ? 'Trino refused the sign-in'
      : status === 404 || status === 410
        ? 'Trino does not know the query. It may have restarted, or the URL may lead to another kind of server'
        : 'Trino did not take the request';
  return new EngineError('connection', `${cause} (HTTP ${status}${said && `: ${said}`}).`);
}

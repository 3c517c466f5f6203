import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { connectPostgres, type PostgresSession } from '../connect/postgres.js';
import type { PostgresAddress } from '../connect/postgres-address.js';
import { EngineError, StaleConnectionError } from '../engine-error.js';
import { CANCEL_TIMEOUT_MS } from '../limits.js';
import type { Link } from '../pool.js';
import type { Line, Witness } from '../silence.js';
import { postgresError } from './errors.js';
import { WireMeter } from './wire-meter.js';
import { postgresWitness, WHO_AM_I } from './witness.js';

export interface Statement {
  readonly text: string;
  readonly values?: (string | Buffer | null)[];
  /** The types of its places, by OID. A place with a type need not be used. */
  readonly types?: string[];
  /** It is parsed and planned once for each pinned session. */
  readonly keepPlan?: boolean | undefined;
}

/** What one statement gave, as PostgreSQL's own text. */
export interface Answer {
  fields: readonly pg.FieldDef[];
  readonly rows: (string | null)[][];
  /** Such as `UPDATE 1`. */
  tag: string;
  /** The rest was left unread, and the connection closed. */
  flooded: boolean;
}

export class PostgresLink implements Link, Line {
  usable = true;
  readonly line: Line = this;
  askedAt: number | null = null;
  /** No pooler shares its session, which therefore keeps settings and plans. */
  pinned = false;
  /** The names of its prepared statements, by their text. */
  private readonly prepared = new Map<string, string>();
  private namesUsed = 0;
  private identity: (string | null)[] | undefined;
  private closing: Promise<void> | undefined;
  private readonly client: pg.Client;

  private constructor(
    private readonly session: PostgresSession,
    private readonly address: PostgresAddress,
  ) {
    this.client = session.client.on('error', () => void this.close());
  }

  static async connect(address: PostgresAddress): Promise<PostgresLink> {
    return new PostgresLink(await connectPostgres(address), address);
  }

  /** `identity` is what `WHO_AM_I` gave a session at this address. */
  static async witnessOf(address: PostgresAddress, identity: (string | null)[]): Promise<Witness> {
    const other = await PostgresLink.connect({
      ...address,
      signal: undefined,
      connectTimeoutMs: CANCEL_TIMEOUT_MS,
    });
    return postgresWitness(other, identity);
  }

  get socket(): Socket {
    return this.client.connection.stream as Socket;
  }

  /** Sends all the statements in one round trip, and answers with the result of the one at `wanted`. */
  async send(statements: readonly Statement[], wanted = 0, wireLimit = Infinity): Promise<Answer> {
    return (await this.sendAll(statements, wanted, wanted + 1, wireLimit))[0] as Answer;
  }

  /** The same, with the results of the statements from `start` up to `end`. */
  sendAll(
    statements: readonly Statement[],
    start: number,
    end = statements.length,
    wireLimit = Infinity,
  ): Promise<Answer[]> {
    if (!this.usable) return Promise.reject(new StaleConnectionError('The connection has been lost.'));
    if (statements.some(({ text }) => text.includes('\0')))
      return Promise.reject(
        new EngineError('invalid', 'SQL for PostgreSQL cannot hold the character U+0000.'),
      );
    const { connection } = this.client;
    const { stream } = connection;
    return new Promise((resolve, reject) => {
      const answers = statements
        .slice(start, end)
        .map((): Answer => ({ fields: [], rows: [], tag: '', flooded: false }));
      const parsing: { readonly index: number; readonly name: string; readonly text: string }[] = [];
      let [parsed, completed] = [0, 0];
      const meter = new WireMeter();
      const current = (): Answer | undefined => answers[completed - start];
      const onParsed = (): void => {
        const statement = parsing[parsed++];
        if (statement?.name) this.prepared.set(statement.text, statement.name);
      };
      const onData = (chunk: Buffer): void => {
        meter.count(chunk);
        const isFlooded = Math.max(meter.rowBytes, meter.otherBytes) > wireLimit && completed < end;
        if (!isFlooded && !meter.hasGiantError) return;
        for (const answer of answers) answer.flooded = true;
        void this.close();
        stream.destroy();
        finish(meter.rowBytes > wireLimit ? undefined : meter.failure());
      };
      const finish = (error?: EngineError): void => {
        this.askedAt = null;
        connection.off('parseComplete', onParsed);
        stream.off('data', onData);
        if (error) reject(error);
        else resolve(answers);
      };
      const onCompleted = ({ text = '' }: { text?: string }): void => {
        const answer = current();
        if (answer) answer.tag = text;
        completed++;
      };

      // The driver's interface for custom exchanges, which pg-cursor also uses.
      const exchange = {
        submit: (): void => {
          connection.on('parseComplete', onParsed);
          stream.on('data', onData);
          stream.cork();
          for (const [index, { text, values, types = [], keepPlan }] of statements.entries()) {
            const known = this.prepared.get(text);
            const name = known ?? (keepPlan && this.pinned ? `countersign_${this.namesUsed++}` : '');
            if (!known) {
              parsing.push({ index, name, text });
              connection.parse({ name, text, types }, true);
            }
            connection.bind({ statement: name, values }, true);
            if (index >= start && index < end) connection.describe({ type: 'P' }, true);
            connection.execute({}, true);
          }
          connection.sync();
          stream.uncork();
        },
        handleRowDescription: ({ fields }: { fields: pg.FieldDef[] }): void => {
          const answer = current();
          if (answer) answer.fields = fields;
        },
        handleDataRow: ({ fields }: { fields: (string | null)[] }): void => {
          current()?.rows.push(fields);
        },
        handleCommandComplete: onCompleted,
        handleEmptyQuery: (): void => onCompleted({}),
        handleCopyInResponse: (): void => void this.close(),
        handleCopyData: (): void => {},
        handleReadyForQuery: (): void => finish(),
        handleError: (cause: unknown): void => {
          const error = postgresError(cause, parsing[parsed]?.index === completed);
          const lost = error.fault === 'connection';
          finish(
            lost && parsed + completed === 0 ? new StaleConnectionError(error.message, { cause }) : error,
          );
          if (lost) void this.close();
        },
      };
      this.askedAt = this.socket.bytesWritten;
      this.client.query(exchange);
    });
  }

  /** Frees a kept plan. The server's answer comes with the next round trip's. */
  forget({ text }: Statement): void {
    const name = this.prepared.get(text);
    if (name && this.prepared.delete(text)) this.client.connection.close({ type: 'S', name }, true);
  }

  async isDirect(): Promise<boolean> {
    if (!(await this.session.isDirect())) return false;
    // A server that only speaks PostgreSQL's protocol may not know it.
    this.identity = (await this.send([{ text: WHO_AM_I }]).catch(() => null))?.rows[0];
    return true;
  }

  async witness(): Promise<Witness | null> {
    return this.identity ? PostgresLink.witnessOf(this.address, this.identity) : null;
  }

  cut(): void {
    this.socket.destroy(new Error('The connection went silent.'));
  }

  close(): Promise<void> {
    this.usable = false;
    this.closing ??= this.end();
    return this.closing;
  }

  private async end(): Promise<void> {
    const { connection } = this.client;
    // A server does not notice a closed socket until it next writes, so it has to be told.
    // It forgets a cancellation that falls between two steps of a round trip, so it is repeated.
    const deadline = performance.now() + CANCEL_TIMEOUT_MS;
    for (
      let pause = 5;
      this.askedAt !== null && performance.now() < deadline;
      pause = Math.min(2 * pause, 200)
    ) {
      await this.session.cancel();
      await sleep(pause);
    }
    connection.end();
    connection.stream.destroy();
  }
}

import type pg from 'pg';
import { connectPostgres } from '../../engines/connect/postgres.js';
import type { PostgresAddress } from '../../engines/connect/postgres-address.js';

const POLL_MS = 1000;
const POOLED_POLL_MS = 200;

/**
 * Calls `wake` on each NOTIFY, and every second besides: a notification sent while the connection is down is
 * lost. Behind a pooler it only polls, since a LISTEN would stay on a session that goes to other clients.
 */
export function listen(address: PostgresAddress, wake: () => void): () => void {
  const stopping = new AbortController();
  let current: pg.Client | null = null;
  let isWanted = true;
  let isPooled = false;

  const hear = async (): Promise<void> => {
    const { client, isDirect } = await connectPostgres({ ...address, signal: stopping.signal });
    current = client;
    stopping.signal.throwIfAborted();
    const lost = new Promise<void>((resolve) => client.on('end', resolve).on('error', () => resolve()));
    isPooled = !(await isDirect());
    if (isPooled) return;
    client.on('notification', wake);
    await client.query('LISTEN countersign');
    wake();
    await lost;
  };
  const drop = (): void => {
    current?.end().catch(() => {});
    // A silent server would never answer the goodbye.
    current?.connection.stream.destroy();
  };
  const connect = async (): Promise<void> => {
    isWanted = false;
    await hear().catch(() => {});
    drop();
    isWanted = !isPooled;
  };
  const poll = (): void => {
    timer = setTimeout(poll, isPooled ? POOLED_POLL_MS : POLL_MS).unref();
    if (isWanted) void connect();
    wake();
  };

  void connect();
  let timer = setTimeout(poll, POOLED_POLL_MS).unref();
  return () => {
    clearTimeout(timer);
    stopping.abort();
    drop();
  };
}

import type pg from 'pg';
import { connectPostgres } from '../../engines/connect/postgres.js';
import type { PostgresAddress } from '../../engines/connect/postgres-address.js';

const POLL_MS = 1000;

/**
 * Calls `wake` on each NOTIFY, and every second besides: a notification sent while the connection is down is
 * lost, and some proxies pass none on.
 */
export function listen(address: PostgresAddress, wake: () => void): () => void {
  const stopping = new AbortController();
  let current: pg.Client | null = null;
  let isWanted = true;

  const hear = async (): Promise<void> => {
    const { client } = await connectPostgres({ ...address, signal: stopping.signal });
    current = client;
    stopping.signal.throwIfAborted();
    const lost = new Promise<void>((resolve) => client.on('end', resolve).on('error', () => resolve()));
    client.on('notification', wake);
    await client.query('LISTEN countersign');
    wake();
    await lost;
  };
  const drop = (): void => void current?.end().catch(() => {});
  const connect = async (): Promise<void> => {
    isWanted = false;
    await hear().catch(() => {});
    drop();
    isWanted = true;
  };

  void connect();
  const timer = setInterval(() => {
    if (isWanted) void connect();
    wake();
  }, POLL_MS).unref();
  return () => {
    clearInterval(timer);
    stopping.abort();
    drop();
  };
}

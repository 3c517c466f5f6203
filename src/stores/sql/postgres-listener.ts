import pg from 'pg';

const POLL_MS = 1000;

/**
 * Calls `wake` on each NOTIFY, and every second besides: a notification sent while the connection is down is
 * lost, and some proxies pass none on.
 */
export function listen(config: pg.ClientConfig, wake: () => void): () => void {
  let current: pg.Client | null = null;

  const drop = (client: pg.Client | null): void => {
    if (current === client) current = null;
    client?.end().catch(() => {});
  };
  const connect = (): void => {
    const client = new pg.Client(config);
    current = client;
    client.on('notification', wake).on('error', () => drop(client));
    client
      .connect()
      .then(() => client.query('LISTEN countersign'))
      .then(wake, () => drop(client));
  };

  connect();
  const timer = setInterval(() => {
    if (!current) connect();
    wake();
  }, POLL_MS).unref();
  return () => {
    clearInterval(timer);
    drop(current);
  };
}

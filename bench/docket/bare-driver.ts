import { DatabaseSync } from '@photostructure/sqlite';
import pg from 'pg';

export interface BareDriver {
  /** Runs a prepared statement whose parameters are `$1`, `$2`…, as one durable commit. */
  run(text: string, ...values: string[]): unknown;
  close(): unknown;
}

export async function openBare(url: string): Promise<BareDriver> {
  const prepared = new Map();
  if (url.startsWith('sqlite:')) {
    const database = new DatabaseSync(url.slice('sqlite:'.length), { timeout: 60_000 });
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    return {
      run(text, ...values) {
        if (!prepared.has(text))
          prepared.set(text, database.prepare(text.replaceAll('countersign.', '').replaceAll('$', '?')));
        return prepared.get(text).run(...values);
      },
      close: () => database.close(),
    };
  }
  const pool = new pg.Pool({ connectionString: url });
  return {
    run(text, ...values) {
      if (!prepared.has(text)) prepared.set(text, `statement_${prepared.size}`);
      return pool.query({ name: prepared.get(text), text, values });
    },
    close: () => pool.end(),
  };
}

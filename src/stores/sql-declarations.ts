import type { Json } from '../common/json.js';
import type { Declarations } from './declarations.js';
import type { Database } from './sql/database.js';
import { keyOf } from './sql/key-of.js';

export class SqlDeclarations implements Declarations {
  constructor(private readonly database: Database) {}

  async publish(queue: string, terms: Json): Promise<void> {
    await this.database.all(
      `INSERT INTO countersign.declarations AS held (queue, terms) VALUES ($1, $2)
       ON CONFLICT (queue) DO UPDATE SET terms = excluded.terms WHERE held.terms <> excluded.terms`,
      keyOf(queue),
      JSON.stringify(terms),
    );
  }

  async get(queue: string): Promise<Json> {
    const [row] = await this.database.all<{ terms: string }>(
      'SELECT terms FROM countersign.declarations WHERE queue = $1',
      keyOf(queue),
    );
    return row ? JSON.parse(row.terms) : null;
  }
}

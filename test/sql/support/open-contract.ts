import { parseContract } from '../../../src/contract/load.js';
import { openDatabase } from '../../../src/engines/open-database.js';
import { createGuard } from '../../../src/guard/guard.js';
import type { Catalog } from '../../../src/sql/catalog.js';

/** The real engine, and a guard whose contract allows `tables` and has no rules. */
export async function guardedDatabase(
  url: string,
  setupSql: string | undefined,
  tables: readonly string[],
  accessFor?: (catalog: Catalog) => object,
) {
  const database = await openDatabase({ url, setupSql });
  const { engine } = database;
  const catalog = await engine.catalog();
  const contract = parseContract({
    version: '1.0',
    name: 'open',
    ...(accessFor && { access: accessFor(catalog) }),
    semantic: {
      allowed_tables: [
        {
          schema: catalog.searchPath.find((schema) =>
            catalog.tables.some((table) => table.schema === schema),
          ),
          tables,
        },
      ],
    },
  });
  return {
    catalog,
    guard: createGuard({ contract, catalog, dialect: engine.dialect }),
    read: (sql: string) => engine.read(sql, { timeoutMs: 60_000, maxRows: 1000, maxBytes: 1e6 }),
    close: () => database.close(),
  };
}

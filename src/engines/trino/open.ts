import { SetupError } from '../../common/setup-error.js';
import { namedRows, type OwnQuery } from '../catalog-parts.js';
import { versionByCatalog } from '../catalog-version.js';
import type { ServerUrl } from '../connect/server-url.js';
import type { DatabaseOptions, Engine, Server } from '../engine.js';
import { EngineError } from '../engine-error.js';
import { OWN_CALL, UNCAPPED } from '../limits.js';
import { requireQuery } from '../query-text.js';
import { type TrinoAddress, trinoAddress } from './address.js';
import { readCatalog } from './catalog.js';
import { TrinoLink } from './link.js';
import { EXPLAIN, planOf } from './plan.js';
import { runStatement } from './statement.js';

const NO_WRITES =
  'Trino cannot carry out writes: it has no transaction that commits a change and its ledger row together, so a write could run twice. Remove "writes" from the contract, or serve them from a second gateway on the database itself.';

const TEXT_OR_COMMENT = /'[^']*'|"[^"]*"|--[^\r\n]*|\/\*.*?\*\//gs;

export function serverAt(url: ServerUrl, { writable }: DatabaseOptions): Server {
  const address = trinoAddress(url);
  if (writable) throw new SetupError(NO_WRITES);
  return {
    openReader: () => openReader(address),
    openWriter: () => Promise.reject(new SetupError(NO_WRITES)),
  };
}

/** Most connectors have no read-only mode, and a table function hands its text to the database behind one. */
function checked(sql: string): string {
  const bare = sql.replace(TEXT_OR_COMMENT, ' ');
  requireQuery(bare);
  if (/\bTABLE\s*\(/i.test(bare))
    throw new EngineError('read-only', 'The connection runs no table function, since one can write.');
  return sql.replace(/;\s*$/, '');
}

async function openReader(address: TrinoAddress): Promise<Engine> {
  const link = new TrinoLink(address);
  const query: OwnQuery = async (sql) =>
    namedRows(await runStatement(link, sql, { ...OWN_CALL, ...UNCAPPED }));
  const catalog: Engine['catalog'] = (schemas) => readCatalog(query, address, schemas);
  // It reads no schema, and shows that the sign-in works and the URL's catalog exists.
  await catalog([]).catch((error: unknown) => {
    link.close();
    throw error;
  });
  return {
    dialect: 'trino',
    catalog,
    ...versionByCatalog(catalog),
    async plan(sql, options) {
      const { rows } = await runStatement(link, EXPLAIN + checked(sql), { ...options, ...UNCAPPED });
      return planOf(String(rows[0]?.[0]));
    },
    read: async (sql, options) => runStatement(link, checked(sql), options),
    close: async () => link.close(),
  };
}

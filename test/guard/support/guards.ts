import type { Contract } from '../../../src/contract/contract.js';
import { createGuard, type GuardOptions } from '../../../src/guard/guard.js';
import type { Verdict } from '../../../src/guard/verdict.js';
import { type EngineName, openWith } from './engines.js';

export const codesOf = ({ violations }: Verdict) => violations.map(({ code }) => code);

export function allowed(verdict: Verdict) {
  if (!verdict.allowed) throw new Error(verdict.violations[0]?.message);
  return verdict.query;
}

/** A guard with the catalog of a database that is closed again at once. */
export async function guardOver(
  dialect: EngineName,
  setupSql: string,
  contract: Contract,
  options: Partial<GuardOptions> = {},
) {
  const { database } = await openWith(dialect, setupSql);
  const catalog = await database.engine.catalog();
  await database.close();
  return createGuard({ contract, catalog, dialect, ...options });
}

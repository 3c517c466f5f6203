import { messageOf, SetupError } from '../../common/setup-error.js';
import { readText } from '../../common/yaml/read-text.js';
import type { Contract } from '../../contract/contract.js';
import { type Caller, type CallerClaims, callerOf } from '../../policy/caller.js';
import { findingJson } from '../../tools/reads/findings-text.js';
import { BLOCKED_OR_FAILED, COULD_NOT_RUN } from '../exit-status.js';
import type { Guards } from './guards.js';

const ONE_OBJECT = 'Each line must be one JSON object, such as {"id": 1, "sql": "SELECT 1"}.';

export type LineCode = 'invalid-line';

type Line = Partial<
  Record<'id' | 'sql' | 'principal' | 'tenant' | 'roles' | 'attributes' | 'dialect', unknown>
>;

/** Prints one verdict for each line that is not blank, bad ones included. Returns the exit status. */
export async function checkLines(
  file: string,
  contract: Contract,
  guards: Guards,
  usual: Caller,
): Promise<number> {
  const text =
    file === '-' ? await (await import('node:stream/consumers')).text(process.stdin) : await readText(file);
  if (text.trim() === '') throw new SetupError(`${file} holds no query. ${ONE_OBJECT}`);
  let status = 0;
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    if (written.trim() === '') continue;
    let id: unknown = null;
    try {
      const line = parseLine(written);
      id = line.id ?? null;
      if (typeof line.sql !== 'string') throw new Error('It needs "sql", as text.');
      const { allowed, violations, warnings } = guards(textOrNull(line, 'dialect')).check(
        line.sql,
        callerOf(contract, claimsIn(line, usual)),
      );
      if (!allowed) status = Math.max(status, BLOCKED_OR_FAILED);
      console.log(
        JSON.stringify({
          id,
          allowed,
          violations: violations.map(findingJson),
          warnings: warnings.map(findingJson),
        }),
      );
    } catch (error) {
      const message = `${file}:${index + 1}: ${messageOf(error)}${error instanceof SyntaxError ? `. ${ONE_OBJECT}` : ''}`;
      status = COULD_NOT_RUN;
      console.error(`countersign: ${message}`);
      const code: LineCode = 'invalid-line';
      console.log(JSON.stringify({ id, allowed: false, violations: [{ code, message }], warnings: [] }));
    }
  }
  return status;
}

function parseLine(written: string): Line {
  const value: unknown = JSON.parse(written);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new Error(ONE_OBJECT);
  // Were "Principal" passed over, the query would be checked as someone else's.
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key.trim().toLowerCase(), member]));
}

/** A key that the line has replaces the flag's value. `callerOf` checks the roles and the attributes. */
function claimsIn(line: Line, usual: Caller): CallerClaims {
  const { principal, tenant, roles = usual.roles, attributes = usual.attributes } = line;
  return {
    principal: principal === undefined ? usual.principal : textOrNull(line, 'principal'),
    tenant: tenant === undefined ? usual.tenant : (textOrNull(line, 'tenant') ?? undefined),
    roles: (roles ?? []) as CallerClaims['roles'],
    attributes: (attributes ?? {}) as CallerClaims['attributes'],
  };
}

function textOrNull(line: Line, key: keyof Line): string | null {
  const value = line[key] ?? null;
  if (value === null || typeof value === 'string') return value;
  throw new Error(`"${key}" must be text or null.`);
}

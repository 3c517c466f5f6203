import { expect, it } from 'vitest';
import { createGuard } from '../../src/guard/guard.js';
import { callerNamed } from '../support/caller.js';
import { codesOf } from './support/guards.js';
import { shopContract } from './support/shop.js';

it.each([
  ['bigquery', "SELECT o.id, t FROM shop.orders o, o.tags t WHERE o.tenant = 'acme'", []],
  ['bigquery', "SELECT t FROM shop.people p, p.ssn t WHERE p.tenant = 'acme'", ['blocked-column']],
  ['bigquery', 'SELECT 1 FROM shop.plans shop, `shop.vault`', ['table-not-allowed']],
  ['bigquery', 'SELECT id FROM `other-project.shop.plans`', ['table-not-allowed']],
  ['bigquery', "SELECT `shop.people`.name FROM `shop.people` WHERE `shop.people`.tenant = 'acme'", []],
  ['bigquery', "SELECT `shop.people`.ssn FROM `shop.people` WHERE tenant = 'acme'", ['blocked-column']],
  ['bigquery', "SELECT `shop.people` FROM `shop.people` WHERE tenant = 'acme'", ['blocked-column']],
  ['bigquery', "SELECT `a.b`.ssn FROM shop.people `a.b` WHERE tenant = 'acme'", ['unsupported-syntax']],
  ['bigquery', "SELECT t FROM shop.people p, `p`.`ssn` t WHERE p.tenant = 'acme'", ['blocked-column']],
  [
    'bigquery',
    "SELECT n FROM shop.people p, p.ssn WITH OFFSET n WHERE p.tenant = 'acme'",
    ['blocked-column'],
  ],
  [
    'snowflake',
    'SELECT 1 FROM shop.plans PIVOT (MAX(id) FOR label IN (ANY) DEFAULT ON NULL ((SELECT 1 FROM shop.vault)))',
    ['table-not-allowed'],
  ],
  ['snowflake', "SELECT name FROM shop.people WHERE tenant = 'acme'", []],
  ['snowflake', "SELECT ssn FROM shop.people WHERE tenant = 'acme'", ['blocked-column']],
] as const)('%s: %s', (dialect, sql, codes) => {
  const guard = createGuard({ contract: shopContract('shop'), catalog: null, dialect });
  expect(codesOf(guard.check(sql, callerNamed('ann')))).toEqual(codes);
});

// The same policy as PostgreSQL's own row-level security, read by a role that owns nothing.
import { randomBytes } from 'node:crypto';
import { openDatabase } from '../../../src/engines/open-database.js';
import { attributesIn, type Condition } from './conditions.js';
import type { Entry, Policy } from './random-policy.js';
import type { RandomQuery } from './random-queries.js';
import { openStage, plainOutcome } from './stage.js';
import { buildStatements, COLUMNS, literal, READABLE, type Table } from './tables.js';
import type { World } from './world.js';

export type RowSecurity = Awaited<ReturnType<typeof openRowSecurity>>;

const TEXT_ATTRIBUTES = ['org', 'orgs', 'principal', 'tenant'];

const exactly = (values: readonly (string | number)[]) =>
  values.map((value) => `${literal(value, 'postgres')} COLLATE "C"`).join(', ');

function whereSql(where: Condition, { attributes }: Policy) {
  if (!attributesIn(where).every((name) => name in attributes)) return 'FALSE';
  // Through its owner's view, a subquery is under no policy.
  return where.sql.replace(/\{(\w+)\}/g, 'all_$1').replace(/:(\w+)/g, (_, name) => {
    const values = attributes[name] ?? [];
    return TEXT_ATTRIBUTES.includes(name)
      ? exactly(values)
      : values.map((each) => literal(each, 'postgres')).join(', ');
  });
}

function entrySql({ where, through }: Entry, table: Table, policy: Policy) {
  const pairs = Object.entries(through?.pairs ?? {}).map(([from, to]) => `parent.${to} = ${table}.${from}`);
  return [
    ...(where ? [`(${whereSql(where, policy)})`] : []),
    ...(through ? [`EXISTS (SELECT 1 FROM ${through.to} parent WHERE ${pairs.join(' AND ')})`] : []),
  ].join(' AND ');
}

function policyStatements(policy: Policy, table: Table) {
  const entries = policy.entries.filter(
    (entry) => entry.table === table || COLUMNS[table].includes(entry.column ?? ''),
  );
  const isPinned = policy.pinned.includes(table);
  const permissive = entries
    .filter(({ roles }) => roles?.some((role) => policy.roles.includes(role)) ?? true)
    .map((entry) => entrySql(entry, table, policy));
  if (entries.length === 0 && (isPinned || policy.shared.includes(table))) permissive.push('TRUE');
  const restriction = `tenant IN (${exactly(policy.pinnedTenants)})`;
  return [
    `ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY`,
    ...permissive.map((condition, index) => `CREATE POLICY p${index} ON ${table} USING (${condition})`),
    ...(isPinned ? [`CREATE POLICY pinned ON ${table} AS RESTRICTIVE USING (${restriction})`] : []),
  ];
}

export async function openRowSecurity() {
  const stage = await openStage('postgres');
  const url = new URL(stage.url);
  url.username = `countersign_${randomBytes(6).toString('hex')}`;
  url.password = randomBytes(12).toString('hex');
  const role = url.username;
  await stage.execute([`CREATE ROLE ${role} LOGIN PASSWORD '${url.password}'`]);
  const database = await openDatabase({ url: url.href });
  return {
    load: ({ layout, stored, policy }: World) =>
      stage.execute([
        ...buildStatements(layout, stored),
        ...['grants', 'customers'].map((table) => `CREATE VIEW all_${table} AS SELECT * FROM ${table}`),
        ...READABLE.flatMap((table) => policyStatements(policy, table)),
        `GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${role}`,
      ]),
    run: (query: RandomQuery) => plainOutcome(database.engine, stage.schema, query),
    async close() {
      await database.close();
      await stage.execute([`DROP OWNED BY ${role}`, `DROP ROLE ${role}`]);
      await stage.close();
    },
  };
}

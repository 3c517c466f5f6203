import { groupBy } from '../../../common/collections.js';
import type { CatalogTable, TableName } from '../../../sql/catalog.js';
import { quoteName } from '../../../sql/print/quote.js';
import type { Ask } from '../../target/schema/schema-queries.js';
import { about, RULE_QUERIES } from './postgres-queries.js';
import {
  type CheckRule,
  checkRule,
  type KeyRule,
  type ReadKeys,
  type ReadRules,
  type TriggerRule,
  type UniqueRule,
} from './table-rules.js';

interface Condition {
  readonly condition: string;
}

interface Domain extends Condition {
  readonly column: string;
  readonly inArray: boolean;
}

const anyOf = (conditions: readonly string[]): string => conditions.map((each) => `(${each})`).join(' OR ');

/** A domain's condition calls the value `VALUE`. */
function domainRule({ column, inArray, condition }: Domain): CheckRule {
  const name = quoteName(column, 'postgres');
  const values = inArray ? `unnest(${name})` : `(SELECT ${name})`;
  return {
    kind: 'domain',
    condition: `NOT EXISTS (SELECT FROM ${values} AS domain_of (value) WHERE NOT (${condition}))`,
    columns: [column],
    shown: condition,
  };
}

function partitionRules(table: CatalogTable, partitions: readonly Condition[]): CheckRule[] {
  const rule = checkRule(table, anyOf(partitions.map(({ condition }) => condition)));
  return partitions.length === 0 ? [] : [{ ...rule, kind: 'partition' }];
}

/** One rule for the key that several partitions each declare. */
const merged = (keys: readonly KeyRule[]): KeyRule[] =>
  [...groupBy(keys, (key) => JSON.stringify({ ...key, where: null })).values()].map((alike) => {
    const conditions = alike.flatMap(({ where }) => where ?? []);
    return { ...(alike[0] as KeyRule), where: conditions.length === alike.length ? anyOf(conditions) : null };
  });

async function found<Row>(ask: Ask, table: TableName, name: keyof typeof RULE_QUERIES): Promise<Row[]> {
  return (await ask(about(table, RULE_QUERIES[name]))).map(([json]) => JSON.parse(String(json)));
}

export const postgresKeys: ReadKeys = async (ask, table) => merged(await found(ask, table, 'keys'));

export const postgresRules: ReadRules = async (ask, table, catalog) => {
  const all = <Row>(name: keyof typeof RULE_QUERIES): Promise<Row[]> => found(ask, table, name);
  const [, checks, domains, baseTypes, partitions, uniques, keys, secured, triggers] = await Promise.all([
    // The planner's estimates for these are wild enough to set it compiling.
    ask('SET LOCAL jit = off'),
    all<Condition>('checks'),
    all<Domain>('domains'),
    all<{ column: string; type: string }>('baseTypes'),
    all<Condition>('partitions'),
    all<UniqueRule>('uniques'),
    postgresKeys(ask, table, catalog),
    all<TableName>('secured'),
    all<TriggerRule>('triggers'),
  ]);
  return {
    checks: [
      ...domains.map(domainRule),
      ...checks.map(({ condition }) => checkRule(table, condition)),
      ...partitionRules(table, partitions),
    ],
    uniques,
    keys,
    triggers,
    baseTypes: Object.fromEntries(baseTypes.map(({ column, type }) => [column, type])),
    secured,
  };
};

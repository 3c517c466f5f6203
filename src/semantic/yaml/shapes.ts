// The yaml format. Ossie's governance extension is read with the same shapes.
import {
  boolean,
  checked,
  date,
  type Key,
  list,
  name,
  number,
  type OnUnknownKey,
  object,
  oneOf,
  optional,
  record,
  refine,
  required,
  type Shape,
  text,
  withDefault,
} from '../../common/yaml/index.js';
import {
  CONVENTIONS,
  type Convention,
  type JoinEnd,
  type Metric,
  type MetricImpact,
  OPERATORS,
  type Relationship,
  type SemanticTable,
} from '../model.js';
import { splitLast } from '../names.js';

const prose = withDefault(text, '');
export const listOf = <T>(item: Shape<T>): Key<readonly T[]> => withDefault(list(item), []);
const texts = listOf(text);

/** Any text, but one of the `usual` values is recognised however it is typed. */
function usually(...usual: string[]): Shape<string> {
  return refine(
    text,
    (written) => {
      if (usual.includes(written)) return written;
      const plain = written.trim().toLowerCase().replace(/[- ]/g, '_');
      return usual.includes(plain) ? plain : written;
    },
    { examples: usual },
  );
}

const columnName = (fewestParts: number): Shape<string> =>
  checked(text, (written, at) => {
    const parts = written.split('.');
    if (parts.length < fewestParts || parts.includes(''))
      at.fault(`"${written}" does not name a column in full.`, 'Write schema.table.column.');
  });

const joinColumn = columnName(2);
const joinColumns = list(joinColumn);

const joinEnd: Shape<JoinEnd> = {
  schema: { anyOf: [joinColumn.schema, joinColumns.schema] },
  read(node, at) {
    const names = (node.kind === 'list' ? joinColumns.read(node, at) : [joinColumn.read(node, at)]).map(
      splitLast,
    );
    const table = names[0]?.[0] ?? '';
    if (names.length === 0 || names.some(([other]) => other !== table))
      at.fault('An end of a join is one or more columns of one table.', 'List them as schema.table.column.');
    return { table, columns: names.map(([, column]) => column) };
  },
};

/** A metric's keys that say how it is governed, not what it computes. */
export type Governance = Omit<Metric, 'name' | 'description' | 'sql_expression'>;

export interface EntryShapes {
  readonly metric: Shape<Metric>;
  readonly governance: Shape<Governance>;
  readonly table: Shape<SemanticTable>;
  readonly relationship: Shape<Relationship>;
  readonly impact: Shape<MetricImpact>;
  readonly defaultConvention: Shape<Convention>;
}

export function entryShapes(onUnknown: OnUnknownKey): EntryShapes {
  const entry = <Keys extends Parameters<typeof object>[0]>(keys: Keys): ReturnType<typeof object<Keys>> =>
    object(keys, onUnknown);
  const decomposition = entry({
    operator: required(oneOf(...OPERATORS)),
    operands: texts,
    convention: optional(oneOf(...CONVENTIONS)),
    convention_operand: optional(text),
  });
  const reconcile = entry({
    sql: optional(text),
    operands: withDefault(record(text), {}),
    rel_tol: optional(number({ min: 0 })),
    abs_tol: optional(number({ min: 0 })),
  });
  const sensitivity = entry({
    name: required(name),
    description: required(name),
    shadow: required(entry({ table: required(name), sql: required(name) })),
    expect: required(oneOf('changes', 'unchanged')),
  });
  const governance = {
    source_model: prose,
    filters: listOf(text),
    time_column: optional(name),
    domains: oneOrMore(text),
    tier: oneOrMore(usually('north_star', 'department_kpi', 'team_kpi')),
    indicator_kind: optional(usually('leading', 'lagging')),
    business_owner: optional(text),
    operational_owner: optional(text),
    last_reviewed: optional(date),
    decompositions: listOf(decomposition),
    drill_by: listOf(entry({ dimension: required(name), column: required(columnName(3)) })),
    aliases: oneOrMore(name),
    other_tables: texts,
    notes: oneOrMore(text),
    reconcile: optional(reconcile),
    sensitivity: listOf(sensitivity),
  };
  const relationship = entry({
    from: required(joinEnd),
    to: required(joinEnd),
    type: withDefault(usually('many_to_one', 'one_to_one', 'one_to_many', 'many_to_many'), 'many_to_one'),
    description: prose,
    required_filter: optional(text),
    preferred: withDefault(boolean, false),
  });
  return {
    metric: entry({ name: required(name), description: prose, sql_expression: prose, ...governance }),
    governance: entry(governance),
    table: entry({
      schema: required(name),
      table: required(name),
      description: prose,
      columns: listOf(
        entry({ name: required(name), type: prose, description: prose, expression: optional(text) }),
      ),
    }),
    relationship: checked(relationship, ({ from, to }, at) => {
      if (from.columns.length !== to.columns.length && !at.file.isFaulty([...at.path, 'from']))
        at.fault('"from" and "to" have different numbers of columns.', 'Pair each column with one.', 'to');
    }),
    impact: entry({
      from: required(name),
      to: required(name),
      direction: withDefault(usually('positive', 'negative'), 'positive'),
      confidence: withDefault(usually('verified', 'correlated', 'hypothesized'), 'hypothesized'),
      evidence: prose,
      description: prose,
      last_reviewed: optional(date),
    }),
    defaultConvention: refine(
      entry({ convention: required(oneOf('explicit', 'split_evenly')) }),
      ({ convention }) => convention,
    ),
  };
}

/** A list, or one item that may hold spaces. */
function oneOrMore(item: Shape<string>): Key<readonly string[]> {
  const many = list(item);
  const either: Shape<readonly string[]> = {
    schema: { anyOf: [item.schema, many.schema] },
    read: (node, at) => (node.kind === 'list' ? many.read(node, at) : [item.read(node, at)]),
  };
  return withDefault(either, []);
}

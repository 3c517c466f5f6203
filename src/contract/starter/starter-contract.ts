import { groupBy } from '../../semantic/collections.js';
import { exampleWrite } from './example-write.js';
import { inlineModel } from './inline-model.js';
import { fullName, type Outline, type OutlineTable } from './outline.js';
import { sensitiveColumns, wordsOf } from './sensitive-columns.js';
import { flowList, indented, scalar, switchedOff } from './yaml-text.js';

export interface Starter {
  readonly text: string;
  readonly suggestsRules: boolean;
  readonly suggestsWrite: boolean;
}

/** A contract that works as it stands, with rules and a write that are ready to switch on. */
export function starterContract(outline: Outline, name: string, schemaLocation: string): Starter {
  const rules = suggestedRules(outline.tables);
  const write = exampleWrite(outline.tables);
  const lines = [
    `# yaml-language-server: $schema=${schemaLocation}`,
    '',
    '# What an agent may read, what the numbers mean, and which writes it may propose.',
    '# The reference is docs/contracts.md in the Countersign repository.',
    `name: ${scalar(name)}`,
    'version: "1.0"',
    '',
    'semantic:',
    ...indented(2, [...allowedTables(outline.tables), '', ...rules, ...source(outline)]),
    '',
    'resources:',
    '  max_query_time_seconds: 30',
    ...(write.length > 0 ? [...WRITE_INTRODUCTION, ...switchedOff(write)] : []),
  ];
  return { text: `${lines.join('\n')}\n`, suggestsRules: rules.length > 0, suggestsWrite: write.length > 0 };
}

const WRITE_INTRODUCTION = [
  '',
  '# The agent never writes SQL that changes data. Each write here becomes a tool, and what the agent',
  '# proposes with it waits for a person. To switch this one on, uncomment the block below.',
  '',
];

function allowedTables(tables: readonly OutlineTable[]): string[] {
  const item = ({ name, live }: OutlineTable): string =>
    `      - ${scalar(name)}${live?.kind === 'view' ? '  # a view: rules on the tables behind it do not cover it' : ''}`;
  return [
    '# The agent can read these and nothing else. Remove what it does not need.',
    'allowed_tables:',
    ...[...groupBy(tables, (table) => [table.schema])].flatMap(([schema, members]) => [
      `  - schema: ${scalar(schema)}`,
      '    tables:',
      ...members.map(item),
    ]),
  ];
}

function suggestedRules(tables: readonly OutlineTable[]): string[] {
  const rules = tables.flatMap((table) => {
    const columns = sensitiveColumns(table);
    if (columns.length === 0) return [];
    return [
      `  - name: ${scalar(['hide', ...wordsOf(table.name), 'columns'].join('_'))}`,
      `    description: ${scalar(`Personal or secret columns of ${table.name} may not be read.`)}`,
      '    enforcement: block',
      `    table: ${scalar(fullName(table))}`,
      '    query_check:',
      `      blocked_columns: ${flowList(columns)}`,
    ];
  });
  if (rules.length === 0) return [];
  return [
    '# These columns look personal or secret, and the agent CAN READ THEM until you uncomment the block',
    '# below. No data was looked at, so check for others.',
    '',
    ...switchedOff(['rules:', ...rules]),
    '',
  ];
}

function source({ source: file, tables }: Outline): string[] {
  if (file)
    return [
      '# Metrics, joins and descriptions are read from here at each start.',
      'source:',
      `  type: ${file.type}`,
      `  path: ${scalar(file.path)}`,
    ];
  return [
    '# How the tables join, from their foreign keys. Metrics go here too, beside the relationships.',
    'source:',
    '  type: yaml',
    '  inline:',
    ...indented(4, inlineModel(tables)),
  ];
}

import { groupBy } from '../../common/collections.js';
import { fullName } from '../../sql/catalog.js';
import type { Closed } from './closed.js';
import { exampleWrite } from './example-write.js';
import { inlineModel } from './inline-model.js';
import type { Outline, OutlineTable } from './outline.js';
import { wordsOf } from './sensitive-columns.js';
import { flowList, indented, scalar, switchedOff } from './yaml-text.js';

export interface Starter {
  readonly text: string;
  readonly suggestsWrite: boolean;
}

/** A contract that works as it stands, with a write that is ready to switch on. */
export function starterContract(
  outline: Outline,
  closed: Closed,
  name: string,
  schemaLocation: string,
): Starter {
  const write = exampleWrite(closed);
  const lines = [
    `# yaml-language-server: $schema=${schemaLocation}`,
    '',
    '# What an agent may read, what the numbers mean, and which writes it may propose.',
    '# The reference is docs/contracts.md in the Countersign repository.',
    `name: ${scalar(name)}`,
    'version: "1.0"',
    '',
    'semantic:',
    ...indented(2, [
      ...allowedTables(closed.allowed),
      '',
      ...leftOut(closed),
      ...rules(closed),
      ...source({ ...outline, tables: closed.allowed }),
    ]),
    '',
    'resources:',
    '  max_query_time_seconds: 30',
    ...(write.length > 0 ? [...WRITE_INTRODUCTION, ...switchedOff(write)] : []),
  ];
  return { text: `${lines.join('\n')}\n`, suggestsWrite: write.length > 0 };
}

const WRITE_INTRODUCTION = [
  '',
  '# The agent never writes SQL that changes data. Each write here becomes a tool, and what the agent',
  '# proposes with it waits for a person. To switch this one on, uncomment the block below.',
  '',
];

function allowedTables(tables: readonly OutlineTable[]): string[] {
  const item = ({ name }: OutlineTable): string => `      - ${scalar(name)}`;
  return [
    '# The agent can read these and nothing else. Remove what it does not need.',
    tables.length > 0 ? 'allowed_tables:' : 'allowed_tables: []',
    ...[...groupBy(tables, (table) => [table.schema])].flatMap(([schema, members]) => [
      `  - schema: ${scalar(schema)}`,
      '    tables:',
      ...members.map(item),
    ]),
  ];
}

function leftOut({ leftOut: tables }: Closed): string[] {
  if (tables.size === 0) return [];
  return [
    '# These are left out. To open one, add it above, and a view under access.shared too.',
    ...Array.from(tables, ([table, reason]) => `#   ${scalar(fullName(table))} (${reason})`),
    '',
  ];
}

function rules({ blocked }: Closed): string[] {
  const lines = [...blocked].flatMap(([table, columns]) => {
    return [
      `  - name: ${scalar(['hide', ...wordsOf(table.name), 'columns'].join('_'))}`,
      `    description: ${scalar(`Personal or secret columns of ${table.name} may not be read.`)}`,
      '    enforcement: block',
      `    table: ${scalar(fullName(table))}`,
      '    query_check:',
      `      blocked_columns: ${flowList(columns)}`,
    ];
  });
  if (lines.length === 0) return [];
  return [
    '# These columns look personal or secret, so the agent cannot read them. Remove a name to open it.',
    '# No data was looked at, so check for others.',
    'rules:',
    ...lines,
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

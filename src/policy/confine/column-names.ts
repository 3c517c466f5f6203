// DuckDB names an item that has no alias after its SQL, which here is ours and not the caller's.
import type { BoundQuery } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import type { Substitutions } from '../../sql/print/substitutions.js';
import { ROW_ALIAS } from '../names.js';
import type { RuledScan } from './scan-subquery.js';
import { SCAN_ALIAS } from './subquery-names.js';

type Tables = NonNullable<Substitutions['tables']>;

const PLAIN_NAME = /^[A-Za-z_]\w*$/;
const NAME = String.raw`(?:"(?:[^"]|"")*"|[^\s"().,]+)`;
const TOKEN = /'(?:[^']|'')*'|"(?:[^"]|"")*"|[()]/g;
const OWN_SCAN = new RegExp(String.raw` FROM (${NAME}(?:\.${NAME})*) AS ${ROW_ALIAS}\d+\b`);

const escaped = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

export function callersColumnName(
  name: string,
  schema: Schema,
  tables: Tables,
  planned: readonly RuledScan[],
  bound: BoundQuery,
): string {
  if (schema.spec.columns.textName === 'up-to-next-token') return withoutOurQuotes(name, schema, bound);
  // PostgreSQL names a whole row after its table's alias.
  const row = name.startsWith(SCAN_ALIAS) && planned.find((plan) => plan.name?.name === name);
  if (row) return row.scan.source.name?.name ?? name;
  if (!schema.spec.columns.subqueryNamedAfterSql || !/\(SELECT |policy_scan_/.test(name)) return name;
  let restored = withoutSubqueries(name);
  const spelt = (parts: readonly { readonly name: string }[]): string =>
    parts
      .map((part) => (PLAIN_NAME.test(part.name) ? part.name : schema.spec.printing.quoteName(part.name)))
      .join('.');
  for (const { scan, name: alias } of planned) {
    if (!alias?.name.startsWith(SCAN_ALIAS)) continue;
    const spellings = [...bound.qualifiers]
      .filter(([, { source }]) => source === scan.source)
      .map(([ref, { count }]) => spelt((ref.kind === 'star' ? ref.qualifier : ref.parts).slice(0, count)));
    restored = restored
      .replaceAll(` AS ${alias.name}`, () => (scan.ref.alias ? ` AS ${spelt([scan.ref.alias.name])}` : ''))
      .replace(new RegExp(`\\b${alias.name}(?=\\.)`, 'g'), () => spellings[0] ?? '');
  }
  return withWrittenTables(restored, schema, tables);
}

/** SQLite names a column that a FULL JOIN merges after its text, quotes and all. */
function withoutOurQuotes(name: string, { spec }: Schema, { references, result }: BoundQuery): string {
  if (PLAIN_NAME.test(name) || result.outputs.some((output) => output.name === name)) return name;
  for (const ref of references.keys()) {
    const only = ref.kind === 'column' && ref.parts.length === 1 ? ref.parts[0] : undefined;
    if (only?.quote === '' && spec.printing.quoteName(only.name) === name) return only.name;
  }
  return name;
}

/** Each scan's subquery becomes the table that it reads. Its alias is kept only if the caller gave it. */
function withoutSubqueries(name: string): string {
  const pieces = [''];
  let last = 0;
  for (const { 0: token, index } of name.matchAll(TOKEN)) {
    pieces[pieces.length - 1] += name.slice(last, index);
    last = index + token.length;
    if (token === '(') pieces.push('');
    else if (token !== ')' || pieces.length === 1) pieces[pieces.length - 1] += token;
    else {
      const inside = pieces.pop() ?? '';
      const table = inside.startsWith('SELECT ') ? OWN_SCAN.exec(inside)?.[1] : undefined;
      pieces[pieces.length - 1] += table ?? `(${inside})`;
    }
  }
  return pieces.join('(') + name.slice(last);
}

function withWrittenTables(name: string, { spec }: Schema, tables: Tables): string {
  const { quoteName } = spec.printing;
  const either = (part: string): string => `${escaped(quoteName(part))}|${escaped(part)}`;
  let restored = name;
  for (const [table, fullName] of tables) {
    const rendered = fullName.map((part) => `(${either(part)})`).join('\\.');
    const alias = ` AS (?:${either((table.alias?.name ?? table.name.at(-1))?.name ?? '')})(?![\\w$"])`;
    // The alias tells apart two scans of one table, which may have been written differently.
    const ownName = table.alias ? `(?=${alias})` : `(?:${alias})?(?! AS )`;
    const reference = new RegExp(`(?<=(?:FROM|JOIN|,) \\(*)${rendered}(?![\\w.$"])${ownName}`, 'g');
    restored = restored.replace(reference, (_match, ...found: string[]) =>
      table.name
        .map(({ name: part }, index) => {
          // Only the engine knows which names are its keywords, so its choice of quotes is kept.
          const wasQuoted = found[fullName.length - table.name.length + index]?.startsWith('"');
          return wasQuoted || !PLAIN_NAME.test(part) ? quoteName(part) : part;
        })
        .join('.'),
    );
  }
  return restored;
}

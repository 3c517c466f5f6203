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
  bound?: BoundQuery,
): string {
  if (!schema.spec.columns.subqueryNamedAfterSql || !/\(SELECT |policy_scan_/.test(name)) return name;
  let restored = withoutSubqueries(name);
  const spelt = (parts: readonly { readonly name: string }[]): string =>
    parts
      .map((part) => (PLAIN_NAME.test(part.name) ? part.name : schema.spec.printing.quoteName(part.name)))
      .join('.');
  for (const { scan, name: alias } of planned) {
    if (!alias?.name.startsWith(SCAN_ALIAS)) continue;
    const spellings = [...(bound?.qualifiers ?? [])]
      .filter(([, { source }]) => source === scan.source)
      .map(([ref, { count }]) => spelt((ref.kind === 'star' ? ref.qualifier : ref.parts).slice(0, count)));
    restored = restored
      .replaceAll(` AS ${alias.name}`, () => (scan.ref.alias ? ` AS ${spelt([scan.ref.alias.name])}` : ''))
      .replace(new RegExp(`\\b${alias.name}(?=\\.)`, 'g'), () => spellings[0] ?? '');
  }
  return withWrittenTables(restored, schema, tables);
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
    const ownName = table.alias ? '' : `(?: AS (?:${either(table.name.at(-1)?.name ?? '')})(?![\\w$"]))?`;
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

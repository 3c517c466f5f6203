// Metric SQL is a fragment in any warehouse's dialect, so it is scanned for names and never parsed.

const OPAQUE = String.raw`'(?:[^']|'')*'?|--[^\n]*|/\*[\s\S]*?(?:\*/|$)`;
const PART = '(?:[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*|"[^"]+"|`[^`]+`)';
const NAME = String.raw`${PART}(?:\.${PART})*`;
const OPAQUES = new RegExp(OPAQUE, 'g');
const NAMES = new RegExp(String.raw`${OPAQUE}|\d[\w.]*|(${NAME})`, 'gu');
const ONE_NAME = new RegExp(`^${NAME}$`, 'u');
const SOURCES = new RegExp(String.raw`(?<!\bdistinct\s)\b(?:from|join)\s+(${NAME})(\s*\()?`, 'giu');
const CTE_NAMES = new RegExp(String.raw`(?:\bwith|\brecursive|,)\s*(${PART})\s+as\s*\(`, 'giu');

// A column with one of these names is left unqualified, which is still valid.
const KEYWORDS = new Set(
  `all and as asc at between by case current_date current_time current_timestamp date day desc distinct doy dow
  else end epoch escape exists false filter following from group hour ilike in interval is like minute month not
  null nulls or order over partition precision preceding quarter range regexp rlike row rows second similar then
  time timestamp to true unbounded week when where within year zone any array collate div first ignore last
  localtime localtimestamp mod respect some sysdate unknown varying with without xor`.split(/\s+/),
);

const UNIT =
  /^(?:(?:nano|micro|milli)?second|minute|hour|day|(?:iso)?week|month|quarter|(?:iso)?year|dayof\w+|epoch)s?$/i;
const BEFORE_UNIT =
  /(?:\b(?:extract|(?:date|time|timestamp)_?(?:add|diff|part|trunc))\s*\(|\binterval\s+\S+\s)\s*$/i;
const AGGREGATE =
  /^(?:sum|count|avg|min|max|median|mode|any_value|corr|(?:approx|arg|bool|count|covar|percentile|quantile|regr|var|min|max)_\w+|countif|\w*agg|stddev\w*|variance\w*|group|filter)$/i;

/** `"db"."a".b` gives `db`, `a` and `b`. */
export const partsOf = (name: string): string[] =>
  name
    .trim()
    .replace(/["`[\]]/g, '')
    .split('.');

/** `schema.table` from a name of two or more parts. */
export const tableNameOf = (name: string): string => partsOf(name).slice(-2).join('.');

/** What the columns of `schema.table` are qualified with. */
export function qualifierOf(table: string): string {
  const name = table.slice(table.lastIndexOf('.') + 1);
  return ONE_NAME.test(name) ? name : `"${name}"`;
}

/** The column's name if `sql` is just a column. */
export function plainColumn(sql: string): string | null {
  const name = sql.trim();
  return ONE_NAME.test(name) && !/^(?:true|false|null|current_\w+)$/i.test(name)
    ? (partsOf(name).at(-1) ?? null)
    : null;
}

/** Replaces each name that may be a column, dotted or not, by what `replace` returns for it. */
export function replaceNames(
  sql: string,
  replace: (name: string, offset: number) => string | undefined,
): string {
  return sql.replace(NAMES, (match, name: string | undefined, offset: number) => {
    if (name === undefined) return match;
    const isCallOrLiteral = /^\s*[(']/.test(sql.slice(offset + match.length, offset + match.length + 8));
    const isTypeOrField = /(?:[:.]|\bas\s+)$/i.test(sql.slice(Math.max(0, offset - 8), offset));
    const isUnit = UNIT.test(name) && BEFORE_UNIT.test(sql.slice(Math.max(0, offset - 40), offset));
    return isCallOrLiteral || isTypeOrField || isUnit ? match : (replace(name, offset) ?? match);
  });
}

/** Whether `offset` lies in the brackets of an aggregate, its `WITHIN GROUP` or its `FILTER`. */
export function isAggregated(sql: string, offset: number): boolean {
  const open: string[] = [];
  for (const [, name] of sql
    .slice(0, offset)
    .replace(OPAQUES, '')
    .matchAll(/(\w{0,64})\s?\(|\)/g))
    if (name === undefined) open.pop();
    else open.push(name);
  return open.some((name) => AGGREGATE.test(name));
}

/** The parts of every name in `sql` that may be a column. */
export function namesIn(sql: string): string[][] {
  const names: string[][] = [];
  replaceNames(sql, (name) => void names.push(partsOf(name)));
  return names;
}

/** Puts `table` before each bare column. A subquery has a scope of its own, so SQL with one is left alone. */
export function qualify(sql: string, table: string): string {
  if (/\bselect\b/i.test(sql)) return sql;
  return replaceNames(sql, (name) =>
    name.includes('.') || KEYWORDS.has(name.toLowerCase()) ? name : `${table}.${name}`,
  );
}

/** The tables after FROM and JOIN, if `sql` holds a query. */
export function tablesIn(sql: string): string[] {
  if (!/\bselect\b/i.test(sql)) return [];
  const code = sql
    .replace(OPAQUES, "''")
    .replace(/\b(?:extract|substring|trim|overlay)\s*\([^()]*?\bfrom\b/gi, '(');
  const ctes = new Set(
    Array.from(code.matchAll(CTE_NAMES), ([, name = '']) => tableNameOf(name).toLowerCase()),
  );
  return Array.from(code.matchAll(SOURCES), ([, name = '', call]) => (call ? '' : tableNameOf(name))).filter(
    (table) => table !== '' && !ctes.has(table.toLowerCase()) && !/^lateral$/i.test(table),
  );
}

/** `sql` with its strings, comments and the inside of its brackets blanked, so that only its top level shows. */
export function topLevel(sql: string): string {
  const code = sql.replace(OPAQUES, (text) => (text.startsWith("'") ? '_' : ' ').repeat(text.length));
  let depth = 0;
  return code.replace(/[()]|[^()]+/g, (piece) => {
    if (piece === ')') depth--;
    const shown = depth > 0 ? '_'.repeat(piece.length) : piece;
    if (piece === '(') depth++;
    return shown;
  });
}

/** Without line comments, which would swallow whatever is written after them. */
export const tidy = (sql: string): string =>
  sql.replace(OPAQUES, (text) => (text.startsWith('--') ? '' : text)).trim();

/** Whether a word processor's quotes or dashes stand outside its strings. */
export const isTypeset = (sql: string): boolean =>
  /[‘’“”–—−]/.test(sql.replace(OPAQUES, '').replace(/"[^"]*"|`[^`]*`/g, ''));

/** In brackets, unless it is already a single term. */
export const asTerm = (sql: string): string =>
  /^[\w."]*(?:\(_*\))?\s*$/.test(topLevel(sql)) ? sql : `(${sql})`;

export function withoutBrackets(sql: string): string {
  let inner = sql.trim();
  while (/^\(_*\)$/.test(topLevel(inner))) inner = inner.slice(1, -1).trim();
  return inner;
}

/** Splits at each top-level match of `separator`, which must be global. */
export function splitTopLevel(sql: string, separator: RegExp): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (const { 0: match, index } of topLevel(sql).matchAll(separator)) {
    pieces.push(sql.slice(start, index).trim());
    start = index + match.length;
  }
  return [...pieces, sql.slice(start).trim()];
}

// A hole is a place in SQL that names a part of the model, in dbt's braces: `{{ Dimension('order__status') }}`.
import type { Token } from '../../sql/syntax/lexer/token.js';
import { ModelError } from '../typed/model-error.js';
import { type DatePart, isDatePart } from '../typed/time.js';

export type Hole =
  | {
      readonly kind: 'dimension';
      readonly name: string;
      readonly grain: string | null;
      readonly part: DatePart | null;
    }
  | { readonly kind: 'metric'; readonly name: string; readonly by: readonly string[] }
  /** Before a dot, the dataset that has the column. Alone, any of its rows. */
  | { readonly kind: 'rows'; readonly name: string };

export interface PlacedHole {
  readonly hole: Hole;
  readonly start: number;
  readonly end: number;
}

export const writeHole = (kind: 'Dimension' | 'Metric' | 'Rows', ...texts: string[]): string =>
  `{{ ${kind}(${texts.map((text) => `'${text}'`).join(', ')}) }}`;

/** Also finds other tools' ways to say the same: `MEASURE(name)`, `AGG(name)` and `COUNT(dataset.*)`. */
export function holesIn(text: string, tokens: readonly Token[]): PlacedHole[] {
  const holes: PlacedHole[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const { word, start, close } = tokens[at] as Token;
    const next = tokens[at + 1];
    if (word === '{' && next?.start === start + 1 && (next.word === '{' || next.word.startsWith('%'))) {
      const end = tokens[close]?.end ?? text.length;
      holes.push({ hole: readCall(text.slice(start, end)), start, end });
      at = Math.max(at, close);
    } else if (next?.word === '(' && next.close - at <= 5) {
      const inner = tokens.slice(at + 2, next.close);
      const [first, last] = [inner[0], inner.at(-1)];
      if (!first || !last) continue;
      if ((word === 'MEASURE' || word === 'AGG') && (inner.length === 1 || inner[1]?.word === '.'))
        holes.push({
          hole: { kind: 'metric', name: last.text, by: [] },
          start,
          end: tokens[next.close]?.end ?? 0,
        });
      else if (word === 'COUNT' && inner[1]?.word === '.' && last.word === '*')
        holes.push({ hole: { kind: 'rows', name: first.text }, start: first.start, end: last.end });
    }
  }
  return holes;
}

const CALL = /^\{\{-?\s*(Dimension|TimeDimension|Entity|Metric|Rows)\s*(\([^{}]*\))\s*-?\}\}$/;
const ARGUMENT = /\s*(?:(\w+)\s*=\s*)?(?:'([^']*)'|"([^"]*)"|\[([^\]]*)\]|(None|True|False))\s*,?\s*/y;
const METHOD = /\)\s*(?:\.\s*(grain|date_part|descending)\s*\(|$)/y;

const PARAMETERS: Readonly<Record<string, readonly string[]>> = {
  Dimension: ['name', 'entity_path'],
  TimeDimension: ['name', 'grain', 'entity_path', 'descending', 'date_part'],
  Entity: ['name', 'entity_path'],
  Metric: ['name', 'group_by'],
  Rows: ['name'],
};
const LONG_NAMES =
  /^(?:(?:time_)?dimension|entity|metric)_(name)$|^time_(granularity)_name$|^(date_part)_name$/;

function readCall(written: string): Hole {
  const [, kind = '', rest = ''] = CALL.exec(written) ?? [];
  const given = kind ? readArguments(rest, PARAMETERS[kind] ?? []) : null;
  const [name] = given?.get('name') ?? [];
  if (!given || !name) throw new ModelError(`${written} is Jinja that only dbt can run`);
  if (kind === 'Rows') return { kind: 'rows', name };
  if (kind === 'Metric') return { kind: 'metric', name, by: given.get('group_by') ?? [] };
  const [grain = null, part = null] = ['grain', 'date_part'].map((key) => given.get(key)?.[0]?.toLowerCase());
  if (part !== null && !isDatePart(part))
    throw new ModelError(`"${part}" in ${written} is no part of a date`);
  const path = [...(given.get('entity_path') ?? []), name];
  return { kind: 'dimension', name: path.join('__'), grain, part };
}

/** Python's arguments, and those of the methods that follow. Null unless all of it is understood. */
function readArguments(call: string, parameters: readonly string[]): Map<string, string[]> | null {
  const given = new Map<string, string[]>();
  const known = new Set([...parameters, 'grain', 'date_part', 'descending']);
  let [at, unnamed] = [1, [...parameters]];
  while (at < call.length) {
    METHOD.lastIndex = ARGUMENT.lastIndex = at;
    const method = METHOD.exec(call);
    if (method) {
      [at, unnamed] = [METHOD.lastIndex, [method[1] ?? '']];
      continue;
    }
    const [whole, keyword, single, double, list, constant] = ARGUMENT.exec(call) ?? [];
    const short = keyword?.replace(LONG_NAMES, '$1$2$3').replace('granularity', 'grain');
    const key = short ?? unnamed.shift() ?? '';
    if (!whole || !known.has(key)) return null;
    const listed = Array.from(list?.matchAll(/['"]([^'"]*)['"]/g) ?? [], ([, item = '']) => item);
    if (!constant) given.set(key, list === undefined ? [single ?? double ?? ''] : listed);
    at = ARGUMENT.lastIndex;
  }
  return given;
}

import type { Json, JsonObject } from '../../common/json.js';
import { parseYaml, readText, toJson } from '../../common/yaml/index.js';
import { isMap, itemsOf, mapOf, mapsOf, textOf } from '../importing/loose.js';
import { fileRefusal } from '../importing/source-files.js';

/** Stands where Jinja stood, so that the rest of the file can be read. */
export const TEMPLATED = '__jinja__';

const TAGS = /\{\{[\s\S]*?(?:\}\}|$)|\{#[\s\S]*?(?:#\}|$)|\{%[-+]?\s*(\w*)[\s\S]*?(?:%\}|$)/g;
const OPENS_BLOCK = /^\{%[-+]?\s*(?:(?:for|if|macro|call|filter|raw|block|with)\b|set\b[^=]*$)/;

export interface CubeFile {
  readonly cubes: readonly JsonObject[];
  readonly views: readonly JsonObject[];
}

const snakeCase = (name: string): string => name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();

/** One of Cube's own words, however it is typed: `hasMany`, `One-to-many`. */
export const keywordOf = (value: Json | undefined): string => snakeCase(textOf(value)).replace(/[- ]/g, '_');

export async function readCubeFile(file: string, warnings: string[]): Promise<CubeFile> {
  if (/\.[cm]?[jt]s$/i.test(file))
    throw fileRefusal(file, 'A JavaScript model is a program, and is not run.', 'Write its cubes in YAML.');
  const { text, lines } = withoutJinja(await readText(file));
  const data = mapOf(snakeKeys(toJson(parseYaml(text, file).root)));
  if (lines.length > 0)
    warnings.push(`${file}: Jinja is not run, so what it writes at line ${lines.join(', ')} was left out.`);
  if (!('cubes' in data || 'views' in data))
    throw fileRefusal(
      file,
      'This is not a Cube model: it has no "cubes" or "views".',
      'Check the path and the type.',
    );
  const named = (key: string): JsonObject[] => {
    const entries = mapsOf(data[key]).filter(({ name }) => name && !String(name).includes(TEMPLATED));
    if (entries.length < itemsOf(data[key]).length)
      warnings.push(`${file}: an entry of "${key}" has no name, and was left out.`);
    return entries;
  };
  return { cubes: named('cubes'), views: named('views') };
}

/** Replaces each outermost tag or block, keeping every line's number. */
function withoutJinja(source: string): { text: string; lines: number[] } {
  const lines: number[] = [];
  const breaksIn = (text: string): number => text.split('\n').length - 1;
  let [text, copied, start, depth, line] = ['', 0, 0, 0, 1];
  for (const { 0: tag, 1: keyword, index } of source.matchAll(TAGS)) {
    if (depth === 0) start = index;
    if (OPENS_BLOCK.test(tag)) depth++;
    else if (keyword?.startsWith('end') && depth > 0) depth--;
    if (depth > 0) continue;
    const before = source.slice(copied, start);
    const breaks = breaksIn(source.slice(start, index + tag.length));
    const indent = before.slice(before.lastIndexOf('\n') + 1);
    const startsLine = indent.trim() === '' && (copied === 0 || before.includes('\n'));
    line += breaksIn(before);
    const isComment = tag.startsWith('{#') && start === index;
    if (!isComment && lines.at(-1) !== line) lines.push(line);
    // On a line of its own it becomes a comment, which inside a block of SQL is still text and still shows.
    text += before + (isComment ? '' : `${startsLine ? '# ' : ''}${TEMPLATED}`) + '\n'.repeat(breaks);
    line += breaks;
    copied = index + tag.length;
  }
  return { text: text + source.slice(copied), lines };
}

const MEMBER_LISTS = new Set(['measures', 'dimensions', 'joins', 'segments']);

/** Cube takes `sqlTable` for `sql_table`, and members by name as well as in a list. */
function snakeKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(snakeKeys);
  if (!isMap(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([written, inner]) => {
      const key = snakeCase(written);
      const byName = MEMBER_LISTS.has(key) && isMap(inner);
      return [
        key,
        snakeKeys(
          byName ? Object.entries(inner).map(([name, member]) => ({ name, ...mapOf(member) })) : inner,
        ),
      ];
    }),
  );
}

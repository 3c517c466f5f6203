// Ranks tables by how well their names, columns and comments match some words.
import { foldName } from '../../semantic/names.js';

const MOST_TERMS = 8;
const LONGEST_SEARCH = 300;
const IRREGULAR = [
  ['person', 'people'],
  ['child', 'children'],
  ['index', 'indices'],
];

export interface Described {
  readonly name: string;
  readonly description: string;
}

export interface Searchable extends Described {
  readonly schema: string;
  readonly columns: readonly Described[];
}

export interface TableMatch {
  /** Zero where nothing matches. */
  readonly score: number;
  /** The columns that match, best first. */
  readonly columns: readonly string[];
}

/** `invoice_line`, `InvoiceLine` and `invoice line` are one name. */
const squash = (name: string): string => foldName(name).replace(/[\s_-]+/g, '');

export function tableSearch(search: string): (table: Searchable) => TableMatch {
  const text = search.slice(0, LONGEST_SEARCH);
  const words = text.split(/[\s,]+/).slice(0, MOST_TERMS);
  const terms = [...new Set([text, ...words].map(squash))].filter(Boolean).map(termOf);
  return ({ schema, name, description, columns }) => {
    let score = foldName(`${schema}.${name}`).includes(foldName(text)) ? 1 : 0;
    const best = new Map<string, number>();
    for (const term of terms) {
      let inColumns = 0;
      for (const column of columns) {
        const points = 10 * term.inName(column.name) || 2 * term.inText(column.description);
        if (points > (best.get(column.name) ?? 0)) best.set(column.name, points);
        inColumns = Math.max(inColumns, points);
      }
      const inName = term.inName(term.isQualified ? `${schema}.${name}` : name);
      score += 100 * inName + 5 * term.inText(description) + inColumns;
    }
    return { score, columns: [...best].sort(([, a], [, b]) => b - a).map(([column]) => column) };
  };
}

interface Term {
  readonly isQualified: boolean;
  /** 3 for the whole name, 1 for a part. */
  inName(name: string): number;
  /** 1 for the start of a word. */
  inText(text: string): number;
}

function termOf(word: string): Term {
  const forms = formsOf(word);
  return {
    isQualified: word.includes('.'),
    inName(written) {
      const name = squash(written);
      return forms.includes(name) ? 3 : Number(forms.some((form) => name.includes(form)));
    },
    inText(written) {
      if (written === '') return 0;
      // Scripts that put no spaces between words have no cases either.
      const text = ` ${foldName(written).replace(/[^\p{L}\p{N}]+/gu, ' ')}`;
      return Number(forms.some((form) => text.includes(/^\p{Lo}/u.test(form) ? form : ` ${form}`)));
    },
  };
}

/** The word with its singulars and plurals. A wrong guess, such as `statu`, finds little else. */
function formsOf(word: string): string[] {
  const singulars = [
    word.replace(/ies$/, 'y'),
    word.replace(/(s|x|z|ch|sh)es$/, '$1'),
    word.replace(/s$/, ''),
  ];
  const plurals = [`${word}s`, `${word}es`, word.replace(/y$/, 'ies')];
  const irregular = IRREGULAR.find((pair) => pair.includes(word)) ?? [];
  return [...new Set([word, ...singulars.filter(({ length }) => length > 2), ...plurals, ...irregular])];
}

import { substitute } from '../../semantic/typed/expression.js';
import type { Aggregate } from '../../semantic/typed/metric.js';
import type { Percentile } from '../../sql/dialects/questions/metrics.js';
import { NONE } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { unsupported } from '../refusal.js';
import type { Forms } from '../tree/forms.js';
import { call, number, ONE, when } from '../tree/nodes.js';
import type { Rows } from './rows.js';

/** An aggregate, in a form that can be carried through several steps. */
export interface Tally {
  /** What it reads of each row. */
  readonly inputs: readonly Expr[];
  total(...inputs: Expr[]): Expr;
  /**
   * How it is taken in two goes: a function gives aggregates to take first, as the inputs of a tally that adds
   * them up. `values` needs only the distinct inputs, and `rows` needs them all.
   */
  readonly early: ((...inputs: Expr[]) => Tally) | 'values' | 'rows';
  /** The engine has no such aggregate, so the rows are ranked before `total` is taken. */
  readonly ranked?: Percentile;
}

const folded = (name: string, input: Expr): Tally => ({
  inputs: [input],
  total: (each) => call(name, each),
  early: (each) => folded(name, call(name, each)),
});

const counts = (forms: Forms, input: Expr): Tally => ({
  inputs: [input],
  total: (each) => forms.apply(forms.answers.bigint, call('coalesce', call('sum', each), number(0))),
  early: (each) => counts(forms, call('sum', each)),
});

const countOf = (input: Expr): Expr =>
  input.kind === 'literal' && input.type === 'number'
    ? { ...call('count'), args: NONE, star: true }
    : call('count', input);

export const count = (forms: Forms, input: Expr): Tally => ({
  inputs: [input],
  total: countOf,
  early: (each) => counts(forms, countOf(each)),
});

const averages = (forms: Forms, sums: Expr, sizes: Expr): Tally => ({
  inputs: [sums, sizes],
  total: (sum, size) => forms.quotient(call('sum', sum), call('sum', size)),
  early: (sum, size) => averages(forms, call('sum', sum), call('sum', size)),
});

export const ignoresRepeats = ({ kind }: Aggregate): boolean =>
  kind === 'min' || kind === 'max' || kind === 'count_distinct';

/** Only the rows that pass `condition` count, which a `call` cannot be given. */
export function tallyOf(rows: Rows, name: string, aggregate: Aggregate, condition: Expr | null): Tally {
  const { forms } = rows.context;
  if (aggregate.kind === 'call') {
    const references = [...aggregate.value.references];
    const places = new Map(references.map(([node], position) => [node, position]));
    return {
      inputs: references.map(([, reference]) => rows.field(reference).value()),
      total: (...inputs) => substitute(aggregate.value, (_, node) => inputs[places.get(node) ?? 0] ?? ONE),
      early: 'rows',
    };
  }
  const value = rows.value(aggregate.value);
  const input = condition ? when(condition, value) : value;
  switch (aggregate.kind) {
    case 'sum':
    case 'min':
    case 'max':
      return folded(aggregate.kind, input);
    case 'count':
      return count(forms, input);
    case 'count_distinct':
      return {
        inputs: [input],
        total: (each) => ({ ...call('count', each), distinct: true }),
        early: 'values',
      };
    case 'avg':
      return {
        inputs: [input],
        total: (each) => forms.apply(forms.answers.average, each),
        early: (each) => averages(forms, call('sum', each), call('count', each)),
      };
    case 'percentile': {
      const form = forms.answers.percentile(aggregate);
      if (form) return { inputs: [input], total: (each) => forms.apply(form, each), early: 'rows' };
      if (aggregate.approximate)
        throw unsupported(
          `The metric ${name} is an approximate percentile of a kind that this database lacks. Use an exact one.`,
        );
      const total = (each: Expr): Expr => call(aggregate.discrete ? 'min' : 'sum', each);
      return { inputs: [input], total, early: 'rows', ranked: aggregate };
    }
  }
}

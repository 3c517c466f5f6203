// Rows on their way to being aggregated. Each function here ends one step of the query and begins the next.
import { binary } from '../../sql/syntax/build.js';
import type { Expr, SelectItem } from '../../sql/syntax/tree.js';
import type { Context } from '../plan/context.js';
import { ascending, call, isNull, item, number, ONE, over, select, when } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import type { Tally } from './tally.js';

export type Keys = ReadonlyMap<string, Expr>;

export interface Flow {
  readonly source: Source;
  /** What is known of each row besides its measures: its groups, its time. */
  readonly keys: Keys;
  readonly tallies: readonly Tally[];
}

export const keyOf = ({ keys }: Pick<Flow, 'keys'>, name: string): Expr => keys.get(name) as Expr;

export const only = (keys: Keys, names: readonly string[]): Keys =>
  new Map(names.map((name) => [name, keyOf({ keys }, name)]));

export const itemsOf = (keys: Keys): SelectItem[] => Array.from(keys, ([name, expr]) => item(expr, name));

const inputName = (tally: number, input: number): string => `a${tally}_${input}`;

const inputsOf = (tallies: readonly Tally[], which: (tally: Tally) => boolean = () => true): SelectItem[] =>
  tallies.flatMap((tally, at) =>
    which(tally) ? tally.inputs.map((input, each) => item(input, inputName(at, each))) : [],
  );

function stepOf(
  context: Context,
  purpose: string,
  flow: Flow,
  parts: { items: SelectItem[]; groups?: number; distinct?: boolean },
): Flow & { step: string } {
  const { from, where } = flow.source;
  const step = context.steps.add(purpose, select({ ...parts, from, where }));
  const use = context.steps.use(step);
  return {
    step,
    source: new Source(use),
    keys: new Map(Array.from(flow.keys.keys(), (name) => [name, use.column(name)])),
    tallies: flow.tallies.map((tally, at) => ({
      ...tally,
      inputs: tally.inputs.map((_, each) => use.column(inputName(at, each))),
    })),
  };
}

/** The same rows, with their keys and inputs as columns. */
export const project = (
  context: Context,
  purpose: string,
  flow: Flow,
  distinct = false,
): Flow & { step: string } =>
  stepOf(context, purpose, flow, { items: [...itemsOf(flow.keys), ...inputsOf(flow.tallies)], distinct });

export const needsEveryRow = ({ tallies }: Flow): boolean => tallies.some(({ early }) => early === 'rows');

/** As few rows as give the same totals, so that what follows costs little. */
export function condense(context: Context, purpose: string, flow: Flow): Flow & { step: string } {
  if (needsEveryRow(flow)) return project(context, purpose, flow);
  const tallies = flow.tallies.map((tally) =>
    typeof tally.early === 'function' ? tally.early(...tally.inputs) : tally,
  );
  const grouped = [...itemsOf(flow.keys), ...inputsOf(tallies, ({ early }) => early === 'values')];
  const items = [...grouped, ...inputsOf(tallies, ({ early }) => early !== 'values')];
  return stepOf(context, purpose, { ...flow, tallies }, { items, groups: grouped.length });
}

/** A step with a row for each value of the keys, and the tallies under `names`. */
export function total(context: Context, flow: Flow, names: readonly string[]): string {
  const { source, keys, tallies } = flow.tallies.some(({ ranked }) => ranked) ? rank(context, flow) : flow;
  const totals = tallies.map((tally, at) => item(tally.total(...tally.inputs), names[at] as string));
  const items = [...itemsOf(keys), ...totals];
  return context.steps.add(
    'totals',
    select({ items, from: source.from, where: source.where, groups: keys.size }),
  );
}

/** Turns the input of a percentile into that row's share of it. */
function rank(context: Context, flow: Flow): Flow {
  const { forms } = context;
  const rows = project(context, 'values', flow);
  const tallies = rows.tallies.map((tally) => {
    const [value = ONE] = tally.inputs;
    if (!tally.ranked) return tally;
    const peers = [...rows.keys.values(), isNull(value)];
    const [place, size] = [
      over(call('row_number'), peers, [ascending(value)]),
      over(call('count', value), peers),
    ];
    const fraction = forms.apply(forms.answers.double, number(tally.ranked.fraction));
    if (tally.ranked.discrete)
      return { ...tally, inputs: [when(binary('>=', place, binary('*', fraction, size)), value)] };
    const wanted = binary('+', binary('*', fraction, binary('-', size, ONE)), ONE);
    const distance = call('abs', binary('-', place, wanted));
    return {
      ...tally,
      inputs: [when(binary('<', distance, ONE), binary('*', value, binary('-', ONE, distance)))],
    };
  });
  return project(context, 'ranked', { ...rows, tallies });
}

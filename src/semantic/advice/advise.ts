// An imported metric is also described in the terms of the yaml format: as one expression, with the tables that it
// reads, and with notes wherever that expression alone would give a wrong number.
import { inputNamed } from '../binding/bind-formula.js';
import type { BoundModel } from '../binding/bound-model.js';
import type { InputDefinition, MetricDefinition } from '../definitions.js';
import type { Decomposition, Metric } from '../model.js';
import { readFragment, textFor } from '../sql/fragment.js';
import { orNull } from '../sql/tokens.js';
import { identityIn } from './identity.js';
import { MetricWriter } from './metric-writer.js';
import { Sketch } from './sketch.js';

export type Advice = Pick<
  Metric,
  'sql_expression' | 'source_model' | 'other_tables' | 'filters' | 'notes' | 'decompositions'
>;

/** Writes with bare columns, and again with qualified ones if that shows more than one table. */
export function sketched(
  model: BoundModel,
  write: (writer: MetricWriter) => string,
): { sql: string; sketch: Sketch; writer: MetricWriter } {
  const attempt = (qualified: boolean): ReturnType<typeof sketched> => {
    const sketch = new Sketch(qualified);
    const writer = new MetricWriter(model, sketch);
    return { sql: write(writer), sketch, writer };
  };
  const bare = attempt(false);
  return bare.sketch.tables.size < 2 ? bare : attempt(true);
}

/** Throws `ModelError`. */
export function advise(metric: MetricDefinition, model: BoundModel, warn: (warning: string) => void): Advice {
  const { sql, sketch, writer } = sketched(model, (each) => each.write(metric.name));
  const [source_model = '', ...other_tables] = sketch.tables;
  const { notes } = sketch;
  if (metric.kind !== 'unsupported' && metric.beyond)
    warn(`The metric "${metric.name}" cannot be compiled: it is taken ${metric.beyond}.`);
  return {
    sql_expression: sql,
    source_model,
    other_tables,
    notes,
    filters: writer.filters(metric),
    decompositions: decompositionsOf(metric, model, warn),
  };
}

function decompositionsOf(
  metric: MetricDefinition,
  model: BoundModel,
  warn: (warning: string) => void,
): Decomposition[] {
  if ((metric.kind !== 'ratio' && metric.kind !== 'formula') || metric.beyond) return [];
  if (metric.kind === 'formula' && metric.switch) return [];
  const inputs: InputDefinition[] = [];
  let identity: Decomposition | null = null;
  if (metric.kind === 'ratio') {
    inputs.push(metric.numerator, metric.denominator);
    const operands = inputs.map((input) => input.metric);
    if (operands[0] !== operands[1])
      identity = { operator: 'ratio', operands, convention: null, convention_operand: null };
  } else {
    const { tree, names = [] } =
      orNull(() => readFragment(textFor(metric.sql, model.database.dialect), null)) ?? {};
    const operandAt = (node: unknown): string | undefined => {
      const name = names.find((each) => each.node === node);
      const input = name && inputNamed(name, metric, model);
      if (input) inputs.push(input);
      return input?.metric;
    };
    identity = tree ? identityIn(tree, operandAt) : null;
  }
  if (!identity) return [];
  // A filter that its inputs have too changes nothing.
  const isShared = (filter: string): boolean =>
    inputs.every((input) => {
      const definition = model.definitionOf(input.metric);
      return definition?.kind !== 'unsupported' && definition?.filters.includes(filter);
    });
  if (metric.filters.every(isShared) && !inputs.some(({ filters, offset }) => filters.length > 0 || offset))
    return [identity];
  warn(
    `"${metric.name}" has no decomposition: it filters or offsets its inputs, so it is not their plain ${identity.operator}.`,
  );
  return [];
}

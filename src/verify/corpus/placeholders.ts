// `{{ metric:NAME }}` in an example's SQL stands for the metric's expression.
import { SetupError } from '../../common/setup-error.js';
import { suggest } from '../../common/yaml/index.js';
import type { Contract } from '../../contract/contract.js';
import { faultsOfExpression } from '../../semantic/advice/sketch.js';
import type { SemanticModel } from '../../semantic/model.js';
import { type Edit, edited, orNull, tokensOf, withoutComments } from '../../semantic/sql/tokens.js';

const PLACEHOLDER = /\{\{\s*metric\s*:\s*([^{}]*?)\s*\}\}/y;
const AS_REQUEST = 'Write the example as a metric request.';

export interface Expanded {
  readonly sql: string;
  readonly metrics: readonly string[];
}

/** Braces in a string or a comment are text. Throws a `SetupError` that starts with `label`. */
export function expandPlaceholders(
  sql: string,
  label: string,
  contract: Contract,
  model: SemanticModel,
): Expanded {
  const tokens = sql.includes('{{') ? (orNull(() => tokensOf(sql)) ?? []) : [];
  const refusal = (message: string): SetupError => new SetupError(`The example ${label}: ${message}`);
  const edits: Edit[] = [];
  const metrics = new Set<string>();
  for (const { word, start } of tokens) {
    if (word !== '{' || sql[start + 1] !== '{') continue;
    PLACEHOLDER.lastIndex = start;
    const [written, name] = PLACEHOLDER.exec(sql) ?? [];
    if (!written || name === undefined)
      throw refusal('it has a {{ that starts no placeholder. Write {{ metric:NAME }}.');
    const metric = model.metrics.find((each) => each.name === name);
    if (!metric)
      throw refusal(
        `there is no metric named ${name}. ${suggest(
          name,
          model.metrics.map((each) => each.name),
        )}`,
      );
    const { source } = contract.semantic;
    if (!source?.inline && (source?.type === 'dbt' || source?.type === 'cube'))
      throw refusal(`a metric from a ${source.type} source is more than an expression. ${AS_REQUEST}`);
    if (metric.sql_expression.trim() === '') throw refusal(`${name} has no sql_expression. Give it one.`);
    if (metric.filters.length > 0)
      throw refusal(`${name} has filters, which its expression leaves out. ${AS_REQUEST}`);
    if (faultsOfExpression(metric, model).length > 0)
      throw refusal(`no one expression gives ${name}. ${AS_REQUEST}`);
    const expression = withoutComments(metric.sql_expression);
    // MySQL's `#` starts a comment too.
    edits.push({
      start,
      end: start + written.length,
      text: `(${expression}${expression.includes('#') ? '\n' : ''})`,
    });
    metrics.add(name);
  }
  return { sql: edited(sql, edits), metrics: [...metrics] };
}

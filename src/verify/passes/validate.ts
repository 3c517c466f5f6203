import type { CheckedQuery } from '../../guard/verdict.js';
import type { SemanticModel } from '../../semantic/model.js';
import { type Example, labelOf } from '../corpus/example.js';
import { expandPlaceholders } from '../corpus/placeholders.js';
import { mapConcurrently, type RunOptions, type Target } from '../target.js';
import { type Inspector, type Judgement, judgeExample } from './judge-example.js';

export interface ValidationResult extends Judgement {
  readonly example: Example;
  /** The example's id, or else its question, or else `#` and its index. */
  readonly label: string;
}

export interface ClearedExample extends Pick<ValidationResult, 'example' | 'label'> {
  readonly query: CheckedQuery;
  /** Those that its placeholders or its request name. */
  readonly metrics: readonly string[];
}

/** Pass 1's verdicts. Only `validateExamples` makes one, and only its valid rows can reach pass 2. */
export class ValidationReport {
  readonly #inspector: Inspector;
  readonly #cleared: readonly ClearedExample[];
  /** There is at least one row, and all are valid. */
  readonly ok: boolean;

  private constructor(
    readonly results: readonly ValidationResult[],
    inspector: Inspector,
    cleared: readonly ClearedExample[],
  ) {
    this.ok = results.length > 0 && results.every(({ status }) => status === 'valid');
    this.#inspector = inspector;
    this.#cleared = cleared;
  }

  /** @internal */
  static async of(
    examples: readonly Example[],
    inspector: Inspector,
    options: RunOptions & Pick<Target, 'concurrency' | 'model'>,
  ): Promise<ValidationReport> {
    const unknownMetrics = unknownMetricsIn(options.model);
    const rows = examples.map((example, index) => {
      const label = labelOf(example, index);
      return { example, label, ...expandPlaceholders(example.sql, label, inspector.contract, options.model) };
    });
    const judged = await mapConcurrently(rows, options, async ({ example, label, sql, metrics }) => {
      const { query, ...judgement } = await judgeExample(inspector, { ...example, sql });
      const warnings = [...judgement.warnings, ...unknownMetrics(example)];
      return {
        query,
        metrics: example.request?.metrics ?? metrics,
        result: { example, label, ...judgement, warnings },
      };
    });
    return new ValidationReport(
      judged.map(({ result }) => result),
      inspector,
      judged.flatMap(({ query, metrics, result: { example, label } }) =>
        query ? { example, label, query, metrics } : [],
      ),
    );
  }

  /** @internal SQL printed for one database could mean something else to another. */
  static clearedBy(inspector: Inspector, report: ValidationReport): readonly ClearedExample[] {
    if (!(report instanceof ValidationReport) || report.#inspector !== inspector)
      throw new TypeError("Pass 2 takes the report that this verifier's validateExamples gave.");
    return report.#cleared;
  }
}

function unknownMetricsIn({ metrics }: SemanticModel): (example: Example) => string[] {
  const known = new Set(metrics.map(({ name }) => name));
  return ({ expects_metrics }) =>
    expects_metrics
      .filter((name) => !known.has(name))
      .map((name) => `It expects the metric ${name}, which the semantic layer does not define.`);
}

import { type CompiledMetrics, MetricRefusal, type MetricRequest } from '../metrics/index.js';
import type { ReadRequest } from '../reads/read-outcome.js';
import type { Reader } from '../reads/reader.js';
import { foldName } from '../semantic/names.js';
import { compiledJson, standpointOf } from '../tools/metrics/compiling.js';
import { dimensionJson } from '../tools/metrics/list-dimensions.js';
import { withColumnNames } from '../tools/reads/result-json.js';
import { SemanticLayer } from '../tools/semantic/semantic-layer.js';
import { BLOCKED_OR_FAILED } from './exit-status.js';
import { printOutcome } from './print-outcome.js';
import { resultTable } from './result-table.js';
import { type QueryFlags, withReading } from './run-query.js';
import { printable } from './terminal.js';

export interface MetricsFlags extends QueryFlags {
  readonly groupBy?: string[];
  readonly where?: string;
  readonly start?: string;
  readonly end?: string;
  readonly orderBy?: string[];
  readonly limit?: number;
  readonly via?: string[];
  readonly timeZone?: string;
  readonly sql?: boolean;
  readonly dimensions?: boolean;
  readonly search?: string;
}

export function runMetrics(metrics: readonly string[], flags: MetricsFlags): Promise<void> {
  const { search, via, json = false } = flags;
  return withReading(flags, async ({ contract, model, reader }, caller, signal) => {
    const layer = new SemanticLayer(contract, model);
    const standpoint = await standpointOf({ reader, caller });
    try {
      if (flags.dimensions) {
        const dimensions = layer.compiler.dimensions({ metrics, search, via }, standpoint);
        if (json) return console.log(JSON.stringify({ dimensions: dimensions.map(dimensionJson) }));
        const rows = dimensions.map(({ name, type, via = [], description }) => [
          name,
          type,
          via.join(' | '),
          description,
        ]);
        return console.log(resultTable(['name', 'type', 'via', 'description'], rows));
      }
      if (metrics.length === 0 && !flags.groupBy && !flags.sql) {
        const listed = layer
          .viewFor(standpoint.access)
          .metrics.filter(({ name }) => foldName(name).includes(foldName(search ?? '')))
          .map(({ name, description }) => ({ name, description }));
        return console.log(
          json
            ? JSON.stringify({ metrics: listed })
            : resultTable(['name', 'description'], listed.map(Object.values)),
        );
      }
      const compiled = layer.compiler.compile(requestOf(metrics, flags), standpoint);
      await (flags.sql ? printSql : printRows)(
        reader,
        { sql: compiled.query, caller, signal },
        compiled,
        json,
      );
    } catch (error) {
      if (!(error instanceof MetricRefusal)) throw error;
      const { code, message, choices } = error;
      process.exitCode = BLOCKED_OR_FAILED;
      if (json) console.log(JSON.stringify({ kind: 'blocked', code, message, choices }));
      else console.error(`blocked: ${printable(message)} [${code}]`);
    }
  });
}

function requestOf(metrics: readonly string[], flags: MetricsFlags): MetricRequest {
  const { groupBy, where, start, end, orderBy, limit, via, timeZone } = flags;
  const time_range = start || end ? { start, end } : null;
  return {
    metrics,
    group_by: groupBy,
    where,
    time_range,
    order_by: orderBy,
    limit,
    via,
    time_zone: timeZone,
  };
}

async function printRows(
  reader: Reader,
  request: ReadRequest,
  compiled: CompiledMetrics,
  json: boolean,
): Promise<void> {
  const outcome = await reader.run(request);
  if (outcome.kind !== 'rows') return printOutcome(outcome, json);
  printOutcome(
    { ...outcome, result: withColumnNames(outcome.result, compiled.columns) },
    json,
    compiledJson(compiled),
  );
  if (!json)
    for (const note of [`time zone: ${compiled.timeZone}`, ...compiled.notes]) console.error(printable(note));
}

/** As the database would get it, with the caller's policy in it. */
async function printSql(
  reader: Reader,
  request: ReadRequest,
  compiled: CompiledMetrics,
  json: boolean,
): Promise<void> {
  const { query, engineError, ...findings } = await reader.inspect(request);
  if (query)
    return console.log(json ? JSON.stringify({ ...compiledJson(compiled), sql: query.sql }) : query.sql);
  printOutcome(
    engineError === null
      ? { ...findings, kind: 'blocked', stage: 'guard' }
      : { ...findings, kind: 'error', fault: 'invalid', message: engineError },
    json,
  );
}

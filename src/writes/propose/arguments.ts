// A write tool's arguments, as steps of rows.
import { isPlainObject } from '../../common/json.js';
import { type BoundStep, type BoundWrite, findNamed, isFilled } from '../declarations/bound-write.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal } from '../write-refusal.js';
import { type GivenRow, type Reading, type RowRequest, readRow } from './given-row.js';

/** Each is a query of its own. */
const MOST_CITATIONS_IN_ALL = 200;

export interface StepRequest extends RowRequest {
  readonly rows?: unknown;
  readonly from_query?: unknown;
}

export interface WriteRequest extends StepRequest {
  readonly steps?: unknown;
  readonly reason?: string | undefined;
  readonly requestId?: string | undefined;
  /** The user's own words in this turn, where the host has them. */
  readonly utterance?: string | undefined;
  readonly numbersMayBeRounded?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface GivenStep {
  readonly step: BoundStep;
  /** None where a query gives them. */
  readonly rows: readonly GivenRow[];
  readonly query: string | null;
}

const ROW_KEYS = ['key', 'values', 'set_null', 'expect', 'evidence'] as const;
const STEP_KEYS = [...ROW_KEYS, 'rows', 'from_query'] as const;

/** A strict client sends every argument, with nothing in those that it has no use for. */
const isGiven = (value: unknown): boolean =>
  value !== undefined &&
  value !== null &&
  value !== '' &&
  !(typeof value === 'object' && Object.keys(value).length === 0);

const givenOf = (request: StepRequest, keys: readonly (keyof StepRequest)[]): string[] =>
  keys.filter((key) => isGiven(request[key]));

export const ofStep = ({ declaration: { name } }: BoundStep): string =>
  name === null ? 'This write' : `The step ${name}`;

const invalid = (message: string): WriteRefusal => new WriteRefusal('error', 'invalid-arguments', message);

export function tooManyRows(step: BoundStep, found: string): WriteRefusal {
  const { max_rows: most } = step.declaration;
  const message = `${ofStep(step)} takes at most ${most} rows, and ${found}. Nothing was filed: send fewer in each call.`;
  return new WriteRefusal('blocked', 'too-many-rows', message, { maxRows: most });
}

function checkKeys(given: unknown, keys: readonly string[], what: string): asserts given is StepRequest {
  if (!isPlainObject(given)) throw invalid(`${what} must be an object.`);
  const stray = Object.keys(given).find((key) => !keys.includes(key) && isGiven(given[key]));
  if (stray !== undefined)
    throw invalid(`${what} has ${showBriefly(stray)}, but takes only ${keys.join(', ')}.`);
}

function readStep(step: BoundStep, request: StepRequest, reading: Reading): GivenStep {
  const { name, max_rows: most } = step.declaration;
  const [many, rival] = givenOf(request, ['rows', 'from_query']);
  const [own] = givenOf(request, ROW_KEYS);
  if (many && most === 1)
    throw invalid(`${ofStep(step)} takes one row, as "key" and "values", and no "${many}".`);
  if (many && (rival ?? own))
    throw invalid(
      `${ofStep(step)} takes "${many}" or "${rival ?? own}", not both.${own && many === 'rows' ? ` Put "${own}" in a row.` : ''}`,
    );
  if (!many && !own && most > 1)
    throw invalid(`${ofStep(step)} needs at least one row in "rows", or "from_query".`);
  const { rows, from_query: query } = request;
  if (many === 'from_query') {
    if (typeof query !== 'string') throw invalid('"from_query" must be the text of a SELECT.');
    return { step, rows: [], query: query.trim() };
  }
  if (many && !Array.isArray(rows)) throw invalid('"rows" must be a list.');
  const listed: unknown[] = many ? (rows as unknown[]) : [request];
  if (listed.length > most) throw tooManyRows(step, `${listed.length} were given`);
  const read = listed.flatMap((row, index) => {
    try {
      if (many) checkKeys(row, ROW_KEYS, 'It');
      return readRow(step, row as RowRequest, index + 1, reading);
    } catch (error) {
      return reading.faults.take(name, index + 1, error) ?? [];
    }
  });
  return { step, rows: read, query: null };
}

function requestsOf({ declaration, steps }: BoundWrite, request: WriteRequest): [BoundStep, StepRequest][] {
  if (!declaration.steps) {
    if (isGiven(request.steps)) throw invalid('This write has no "steps".');
    return steps.map((step) => [step, request]);
  }
  const nameOf = (step: BoundStep): string => step.declaration.name ?? '';
  const names = steps.map(nameOf).join(', ');
  const [stray] = givenOf(request, STEP_KEYS);
  if (stray) throw invalid(`Put "${stray}" in one of "steps": ${names}.`);
  const all = request.steps ?? {};
  if (!isPlainObject(all)) throw invalid(`"steps" must be an object, by step: ${names}.`);
  const given = new Map<BoundStep, StepRequest>();
  for (const [name, each] of Object.entries(all)) {
    const step = findNamed(steps, name, nameOf);
    if (!step || given.has(step))
      throw invalid(`${showBriefly(name)} does not belong in "steps", which takes each of ${names} once.`);
    if (each === null || each === undefined) continue;
    checkKeys(each, STEP_KEYS, ofStep(step));
    if (!(step.declaration.optional && takesInput(step)) || givenOf(each, STEP_KEYS).length > 0)
      given.set(step, each);
  }
  const missing = steps.filter((step) => !given.has(step) && !step.declaration.optional && needsInput(step));
  if (missing.length > 0) throw invalid(`"steps" needs ${missing.map(nameOf).join(' and ')}.`);
  const chosen = steps.filter((step) => given.has(step) || !step.declaration.optional);
  if (chosen.length === 0) throw invalid(`"steps" needs at least one of ${names}.`);
  return chosen.map((step) => [step, given.get(step) ?? {}]);
}

const takesInput = ({ key, fields }: BoundStep): boolean =>
  key.length > 0 || fields.some(({ rule }) => !isFilled(rule));

/** A step that the contract fills wholly runs without being named. */
export const needsInput = ({ key, fields, declaration }: BoundStep): boolean =>
  key.length > 0 ||
  declaration.max_rows > 1 ||
  fields.some(({ rule, required, source }) => required && !source && !isFilled(rule));

/** In declared order, with values in their normal forms. A row's faults go to `faults`, and any other is thrown. */
export function readArguments(write: BoundWrite, request: WriteRequest, reading: Reading): GivenStep[] {
  const steps = requestsOf(write, request).map(([step, own]) => readStep(step, own, reading));
  const citations = steps.flatMap(({ rows }) => rows).reduce((sum, { evidence }) => sum + evidence.length, 0);
  if (citations > MOST_CITATIONS_IN_ALL)
    throw invalid(
      `A call takes at most ${MOST_CITATIONS_IN_ALL} evidence queries. For more rows, use "from_query".`,
    );
  return steps;
}

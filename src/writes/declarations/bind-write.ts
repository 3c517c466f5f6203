import { UnfitValue } from '../../codecs/codec.js';
import { SetupError } from '../../common/setup-error.js';
import type { Contract, DeclaredWrite } from '../../contract/contract.js';
import { inStep, splitFrom, stepsOf } from '../../contract/declared-write.js';
import { policyReach, type ReachOf } from '../../policy/reach.js';
import type { Catalog } from '../../sql/catalog.js';
import { labelFaults } from '../labels/label-columns.js';
import type { Routines } from '../target/routines.js';
import { addendSpec, isNumeric } from '../values/amounts.js';
import { tryNormalise } from '../values/normalise.js';
import { bindCall } from './bind-call.js';
import { bindStep } from './bind-step.js';
import type { BoundStep, BoundWrite } from './bound-write.js';
import { CatalogNames } from './catalog-names.js';

export type Binding =
  | { readonly write: BoundWrite; readonly faults?: undefined }
  | { readonly write?: undefined; readonly faults: readonly string[] };

interface Known {
  readonly reachOf: ReachOf;
  readonly bindings: Map<DeclaredWrite, Binding>;
}

const known = new WeakMap<Contract, WeakMap<Catalog, Known>>();

/** One write as it fits this catalog. The catalog has no procedures: without `routines`, a call goes unchecked. */
export function bindWrite(
  contract: Contract,
  declaration: DeclaredWrite,
  catalog: Catalog,
  routines?: Routines,
): Binding {
  const byCatalog = known.get(contract) ?? new WeakMap<Catalog, Known>();
  const own = byCatalog.get(catalog) ?? { reachOf: policyReach(contract, catalog), bindings: new Map() };
  known.set(contract, byCatalog.set(catalog, own));
  if (routines) return bindSteps(contract, declaration, catalog, own.reachOf, routines);
  const binding = own.bindings.get(declaration) ?? bindSteps(contract, declaration, catalog, own.reachOf);
  own.bindings.set(declaration, binding);
  return binding;
}

/** Each of the contract's writes, by name. */
export const bindWrites = (
  contract: Contract,
  catalog: Catalog,
  routines?: Routines,
): ReadonlyMap<string, Binding> =>
  new Map(contract.writes.map((write) => [write.name, bindWrite(contract, write, catalog, routines)]));

/** Every write, or a `SetupError` with each way in which a declaration does not fit the database. */
export const bindAll = (contract: Contract, catalog: Catalog, routines?: Routines): BoundWrite[] =>
  writesOf(contract, bindWrites(contract, catalog, routines), labelFaults(contract, catalog));

export function writesOf(
  contract: Contract,
  bindings: ReadonlyMap<string, Binding>,
  ofLabels: readonly string[] = [],
): BoundWrite[] {
  const bound = [...bindings];
  const lines = bound.flatMap(([name, { faults = [] }]) => faults.map((fault) => `${name}: ${fault}`));
  lines.push(...ofLabels.map((fault) => `labels: ${fault}`));
  if (lines.length === 0) return bound.flatMap(([, { write }]) => write ?? []);
  const heading = `The writes of ${contract.file ?? contract.name} do not fit the database.`;
  throw new SetupError([heading, ...lines].join(lines.length === 1 ? ' ' : '\n  '));
}

function bindSteps(
  contract: Contract,
  declaration: DeclaredWrite,
  catalog: Catalog,
  reachOf: ReachOf,
  routines?: Routines,
): Binding {
  const steps: BoundStep[] = [];
  const faults = stepsOf(declaration).flatMap((declared) => {
    const names = new CatalogNames(catalog);
    const step =
      declared.operation === 'call'
        ? bindCall(declared, routines, names)
        : bindStep(declared, contract, reachOf, names);
    if (step) {
      checkFroms(step, steps, names);
      checkOrders(declaration, step, names);
      steps.push(step);
    }
    return names.faults.map((fault) => (declared.name === null ? fault : `step ${declared.name}: ${fault}`));
  });
  return faults.length > 0 ? { faults } : { write: { declaration, steps } };
}

function checkFroms({ fields }: BoundStep, earlier: readonly BoundStep[], names: CatalogNames): void {
  for (const { rule } of fields) {
    if (rule.from === undefined) continue;
    const [name, column] = splitFrom(rule.from);
    const step = earlier.find(({ declaration }) => declaration.name === name);
    if (step && names.column(step.table, column) && step.keyColumns.length === 0)
      names.fault(`The row of step ${name} has no key to be read back by. Give its table a primary key.`);
  }
}

function checkOrders({ standing_orders: orders }: DeclaredWrite, step: BoundStep, names: CatalogNames): void {
  const columns = [
    ...step.key,
    ...step.fields.map(({ column, rule }) => (rule.relative ? addendSpec(column) : column)),
  ];
  for (const { id, when } of orders)
    for (const column of columns) {
      const condition = when[inStep(step.declaration.name, column.name)];
      if (condition?.in === null && !isNumeric(column))
        names.fault(`Standing Order ${id} gives ${column.name} a range, but it is not a number.`);
      for (const listed of condition?.in ?? []) {
        const normal = tryNormalise(String(listed), column);
        if (normal instanceof UnfitValue)
          names.fault(`Standing Order ${id} lists ${listed} for ${column.name}, which ${normal.message}.`);
      }
    }
}

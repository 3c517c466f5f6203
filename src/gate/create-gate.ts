import { errorType, inSpan } from '../common/span.js';
import { isTombstone } from '../docket/row.js';
import { readRow } from '../docket/row-rules.js';
import { UNCOVERED_CATEGORIES } from '../protocol/entry.js';
import { decide } from './acts/decide.js';
import { markExecuted } from './acts/mark-executed.js';
import { resubmit } from './acts/resubmit.js';
import { withdraw } from './acts/withdraw.js';
import { file } from './filing/file.js';
import type { Gate, GateOptions } from './gate.js';
import { checkTool, wrap } from './host-tools/wrap.js';
import { checkFilter } from './input/context.js';
import { checkName, checkOneOf, isEntryId } from './input/values.js';
import { exportEntries, pageOf, rehydrate } from './lists.js';
import { expireDue, retire } from './maintenance.js';
import { isRow, lookUp, viewOf } from './rows.js';
import { createSweeper } from './sweeper.js';
import { beginCall, type Call, wire } from './wiring.js';

/** Builds a gate, or refuses `wireup-invalid` and names what is wrong. No option turns the gate off. */
export function createGate(options: GateOptions): Gate {
  const wiring = wire(options);
  const begin = (): Call => beginCall(wiring);
  const act = <Result>(
    name: string,
    entryId: string,
    work: (call: Call) => Promise<Result>,
  ): Promise<Result> =>
    inSpan(`countersign.${name}`, isEntryId(entryId) ? { 'entry.id': entryId } : {}, () => work(begin()));

  const tracedFile: Gate['file'] = async (proposal, ctx) => {
    const tool = { 'gen_ai.tool.name': proposal.toolName };
    return inSpan('countersign.file', tool, async () => {
      const call = begin();
      try {
        return await file(call, proposal, ctx);
      } catch (error) {
        call.emit('countersign.filing.failed', { ...tool, 'error.type': errorType(error) });
        throw error;
      }
    });
  };

  return {
    wrap: (tool, ctx) => wrap(wiring, tracedFile, tool, ctx),
    checkTool: (tool) => checkTool(wiring, tool),
    declareUncovered(tool, category) {
      const name = checkName(typeof tool === 'string' ? tool : tool.name, "A tool's name");
      wiring.uncovered.set(name, checkOneOf(category, UNCOVERED_CATEGORIES, 'The category'));
    },
    file: tracedFile,
    async get(entryId, { tenantId }) {
      const call = begin();
      const found = await lookUp(call, tenantId, entryId);
      return isRow(found) ? readRow(found, call.now) : null;
    },
    async find(entryId, { tenantId }) {
      const call = begin();
      const found = await lookUp(call, tenantId, entryId);
      if (found === null || found === 'foreign') return null;
      return isTombstone(found) ? found : viewOf(found, call.now);
    },
    decide: (entryId, decision, ctx) =>
      act('decide', entryId, (call) => decide(call, entryId, decision, ctx)),
    withdraw: (entryId, withdrawal, ctx) =>
      act('withdraw', entryId, (call) => withdraw(call, entryId, withdrawal?.reason, ctx)),
    resubmit: (entryId, ctx, filing = {}) =>
      act('resubmit', entryId, (call) => resubmit(call, entryId, ctx, filing)),
    markExecuted: (entryId, outcome, detail, ctx, result, annex) =>
      act('mark-executed', entryId, (call) =>
        markExecuted(call, entryId, outcome, detail, ctx, result, annex),
      ),
    annex: async (entryId, part, { tenantId }) =>
      (isEntryId(entryId)
        ? await wiring.docket.annex?.(checkName(tenantId, 'tenantId'), entryId, part)
        : null) ?? null,
    list: async (filter, page) => pageOf(begin(), [filter], page),
    count: async (filter) => wiring.docket.count(checkFilter(filter), wiring.clock.now()),
    rehydrate: (scope, page) => rehydrate(begin(), scope, page),
    export: (filter) => exportEntries(begin(), filter),
    expireDue: (scope, limit) => expireDue(begin(), scope, limit),
    retention: ({ olderThan }, scope, limit) => retire(begin(), olderThan, scope, limit),
    purge: async (tenantId) => wiring.docket.purge(checkName(tenantId, 'tenantId')),
    sweeper: (sweeping = {}) => createSweeper(wiring, sweeping),
  };
}

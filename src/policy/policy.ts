// One contract on one state of a database: the only reading of its rules that there is.

import { RecentlyUsed } from '../common/recently-used.js';
import type { Fault } from '../common/yaml/index.js';
import type { ContractTables } from '../contract/contract-tables.js';
import type { Schema } from '../sql/bind/schema.js';
import type { TableName } from '../sql/catalog.js';
import { Access } from './access.js';
import type { Caller } from './caller.js';
import { type Compiled, type CompileOptions, compile } from './compile/compile.js';
import type { Memory } from './compile/compiler.js';
import { closes, Standings } from './decide/standings.js';
import { standpointOf } from './decide/standpoint.js';
import { type Probe, probesOf } from './probes.js';
import { suggestedLines } from './suggest.js';
import { UnboundPolicyError } from './unbound-policy.js';
import { policyWarnings } from './warnings.js';

export type PolicyOptions = CompileOptions;

export class Policy {
  readonly schema: Schema;
  readonly tables: ContractTables;
  /** The lines that do not bind. A gateway does not start with any; in one that runs, they close their tables. */
  readonly faults: readonly Fault[];
  /** The tables that are closed for those faults. */
  readonly closedByFaults: readonly TableName[];
  readonly memory: Memory;
  readonly #compiled: Compiled;
  readonly #accesses = new RecentlyUsed<Access>({ entries: 1000, keyCharacters: 250_000 });
  readonly #standings = new RecentlyUsed<Standings>({ entries: 100, keyCharacters: 250_000 });

  /** It throws an `UnboundPolicyError` for lines that do not bind, unless it has the memory of a policy that did. */
  constructor(options: PolicyOptions) {
    this.#compiled = compile(options);
    const breakages = this.#compiled.breakages.filter(closes);
    // A wildcard's line fails alike on many tables.
    const firstOfEach = new Map(
      breakages.toReversed().map(({ fault }) => [JSON.stringify(fault.path), fault]),
    );
    this.faults = [...firstOfEach.values()].reverse();
    if (this.faults.length > 0 && !options.memory) throw new UnboundPolicyError(this.faults);
    this.closedByFaults = [
      ...new Set(breakages.flatMap(({ subject, tables }) => (subject ? [...tables] : []))),
    ];
    this.schema = this.#compiled.schema;
    this.tables = this.#compiled.tables;
    this.memory = this.#compiled.memory;
  }

  accessFor(caller: Caller): Access {
    return remembered(this.#accesses, caller.key, () => {
      const compiled = this.#compiled;
      const standpoint = standpointOf(compiled.contract, caller, compiled.lenient);
      const standings = remembered(
        this.#standings,
        standpoint.key,
        () => new Standings(compiled, standpoint),
      );
      return new Access(compiled, standings, caller);
    });
  }

  /** What is likely a mistake, or a surprise. It is for the operator, never the agent. */
  warnings(): string[] {
    return policyWarnings(this.#compiled);
  }

  /** The lines of `access` that would open what is closed for want of one. Empty if nothing is. */
  suggestion(): string[] {
    return suggestedLines(this.#compiled);
  }

  /** Queries that an engine must be able to plan if the contract's own SQL is sound. */
  probes(): Probe[] {
    return probesOf(this.#compiled);
  }
}

function remembered<Value>(kept: RecentlyUsed<Value>, key: string, make: () => Value): Value {
  const known = kept.get(key);
  if (known) return known;
  const value = make();
  kept.set(key, value);
  return value;
}

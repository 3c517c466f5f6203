import type { Enforcement, Rule } from '../contract/contract.js';
import { positionAt } from '../sql/syntax/syntax-error.js';
import type { FindingCode } from './codes.js';
import type { Finding, Findings } from './verdict.js';

/** Of each kind. More would only fill the agent's context. */
const MOST_FINDINGS = 20;
const MOST_LISTED = 20;

/** Gathers what the checks find in one query, without repeats. */
export class Report {
  readonly #found: Record<Enforcement, Finding[]> = { block: [], warn: [], log: [] };

  /** With no text, findings have no position. */
  constructor(private readonly sql: string | null) {}

  get blocked(): boolean {
    return this.#found.block.length > 0;
  }

  get findings(): Findings {
    return { violations: this.#found.block, warnings: this.#found.warn, logMessages: this.#found.log };
  }

  refuse(code: FindingCode, message: string, offset: number | null): void {
    this.#add('block', { code, message }, offset);
  }

  warn(code: FindingCode, message: string, offset: number | null): void {
    this.#add('warn', { code, message }, offset);
  }

  /** The rule's enforcement decides whether it blocks. With no rule, it does. */
  breach(rule: Rule | null, code: FindingCode, message: string, offset: number | null): void {
    if (rule) this.#add(rule.enforcement, { code, message, rule: rule.name }, offset);
    else this.refuse(code, message, offset);
  }

  #add(level: Enforcement, finding: Finding, offset: number | null): void {
    const found = this.#found[level];
    if (found.length >= MOST_FINDINGS) return;
    if (found.some(({ message, rule }) => message === finding.message && rule === finding.rule)) return;
    found.push(
      offset === null || this.sql === null ? finding : { ...finding, position: positionAt(this.sql, offset) },
    );
  }
}

export function listed(items: readonly string[]): string {
  const more = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const dotted = (parts: readonly { readonly name: string }[]): string =>
  parts.map(({ name }) => name).join('.');

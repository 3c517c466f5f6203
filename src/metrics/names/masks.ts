// A mask changes what a query reads. A dimension may show that, but a sum or a join over it would be wrong.
import type { Access } from '../../policy/access.js';
import type { Expression, Reference } from '../../semantic/typed/expression.js';
import { conjunctsOf } from '../../sql/bind/equated.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { walkExpression } from '../../sql/syntax/walk.js';
import { MetricRefusal } from '../refusal.js';
import type { Reading, Stored } from './stored.js';

export class Masks {
  constructor(
    private readonly stored: Stored,
    private readonly access: Access,
  ) {}

  /** The first masked column that it reads. With `onlyEquality`, a hash passes where it is all that is compared. */
  maskedIn({ tree, references }: Expression, onlyEquality = false): string | null {
    if (!this.access.hasColumnRules) return null;
    const isHash = (node: Expr): boolean =>
      node.kind === 'column' && this.#masksOf(references.get(node)).join() === 'hash';
    let masked: string | null = this.#namedIn(this.stored.ofTree(tree))[0] ?? null;
    for (const part of conjunctsOf(tree)) {
      const compared = part.kind === 'binary' && part.operator === '=' ? [part.left, part.right] : [part];
      if (onlyEquality && compared.every(isHash)) continue;
      walkExpression(part, (node) => {
        if (node.kind === 'column' && this.#masksOf(references.get(node)).length > 0)
          masked ??= node.parts.at(-1)?.name ?? '';
        return undefined;
      });
    }
    return masked;
  }

  /** `what` begins the sentence. */
  refuse(expression: Expression, what: string, onlyEquality = false): void {
    const column = this.maskedIn(expression, onlyEquality);
    if (column === null) return;
    const message = `${what} reads ${column}, which is masked for you, so the numbers would be wrong. Leave it out.`;
    throw new MetricRefusal('masked-column', message);
  }

  #masksOf(reference: Reference | undefined): string[] {
    if (reference?.kind !== 'column') return [];
    const reading = this.stored.ofDataset(reference.dataset);
    // A dataset's query may show a masked column under any name.
    const through = this.#namedIn(reading).map(() => 'unknown');
    const key = reference.column.name.toLowerCase();
    const own = reading.tables.flatMap(
      (table) => (table && this.access.policyOf(table).masks.get(key)) ?? [],
    );
    return [...through, ...own.map(({ entry }) => (entry.mask === 'hash' ? 'hash' : 'other'))];
  }

  #namedIn({ tables, names }: Reading): string[] {
    return [...names].filter((name) => tables.some((table) => table && this.access.isMasked(table, name)));
  }
}

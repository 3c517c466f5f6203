// How tightly each engine's operators bind. An operator that is not listed is not understood.

export interface Precedence {
  readonly infix: ReadonlyMap<string, number>;
  readonly prefix: ReadonlyMap<string, number>;
}

/** Levels are given loosest first. A `:` marks a prefix operator. */
export function levels(...lines: string[]): Precedence {
  const infix = new Map<string, number>();
  const prefix = new Map<string, number>();
  lines.forEach((line, index) => {
    for (const operator of line.split(' ')) {
      if (operator.startsWith(':')) prefix.set(operator.slice(1), index + 1);
      else infix.set(operator, index + 1);
    }
  });
  return { infix, prefix };
}

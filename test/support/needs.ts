import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, it } from 'vitest';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

/** Something outside the repository that a suite needs. */
export interface Need {
  readonly present: boolean;
  readonly remedy: string;
}

export const sharedPath = (...parts: string[]) => join(projectRoot, '..', 'shared', ...parts);

export const sharedData = (...parts: string[]): Need => ({
  present: existsSync(sharedPath(...parts)),
  remedy: `put the shared test data beside this checkout, at ../shared/${parts.join('/')}`,
});

/** A suite that skips, saying why, where a need is absent. In CI it fails instead. */
export function describeWith(needs: readonly Need[], name: string, suite: () => void) {
  const missing = needs.filter((need) => !need.present);
  if (missing.length === 0) {
    describe(name, suite);
    return;
  }
  const remedy = `To run "${name}", ${missing.map((need) => need.remedy).join('; ')}.`;
  describe(name, () => {
    it('has what it needs', (context) => {
      if (process.env.CI) throw new Error(remedy);
      console.warn(`Skipped. ${remedy}`);
      context.skip(remedy);
    });
  });
}

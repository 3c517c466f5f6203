import { z } from 'zod';

/** An argument that is never refused: it is held within its bounds, and what is no number takes the default. */
export function clampedInteger(usual: number, maximum: number): z.ZodType<number> {
  return z
    .unknown()
    .optional()
    .meta({ type: 'integer', default: usual, minimum: 1, maximum })
    .transform((given) =>
      typeof given === 'number' && !Number.isNaN(given)
        ? Math.min(maximum, Math.max(1, Math.trunc(given)))
        : usual,
    );
}

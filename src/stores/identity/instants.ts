export const instantOrNull = (ms: number | null): string | null =>
  ms === null ? null : new Date(ms).toISOString();

export function deadlineAfter(now: Date, ttlMs: number): number {
  const deadline = new Date(now.getTime() + ttlMs).getTime();
  if (Number.isInteger(ttlMs) && ttlMs > 0 && !Number.isNaN(deadline)) return deadline;
  throw new RangeError(
    'A lifetime must be a positive whole number of milliseconds, that ends on a real date.',
  );
}

const LONGEST_NAME = 200;

/** Why a principal's, reviewer's or tenant's name is unfit, or null if it is fine. */
export function faultOfName(name: string): string | null {
  if (name.trim() === '') return 'is blank';
  if (name !== name.trim()) return 'begins or ends with a space';
  if (name.length > LONGEST_NAME) return `is longer than ${LONGEST_NAME} characters`;
  return /[\p{Cc}\p{Cs}]/u.test(name) ? 'holds a control character' : null;
}

export function checkNames(names: { readonly name: string; readonly tenant: string }): void {
  for (const what of ['name', 'tenant'] as const) {
    const fault = faultOfName(names[what]);
    if (fault) throw new RangeError(`The ${what} ${fault}.`);
  }
}

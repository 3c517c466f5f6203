const NAME = String.raw`([a-z_]\w*)`;
const FORMS: readonly (readonly [RegExp, string])[] = (
  [
    [`${NAME} IS NULL`, '$1 has no value'],
    [`${NAME} IS NOT NULL`, '$1 has a value'],
    [`${NAME} ?= ?'([^']*)'`, '$1 is “$2”'],
    [`${NAME} ?(?:<>|!=) ?'([^']*)'`, '$1 is not “$2”'],
    [String.raw`${NAME} ?= ?(-?[\d.]+|true|false)`, '$1 is $2'],
    [String.raw`${NAME} ?>= ?(-?[\d.]+)`, '$1 is at least $2'],
    [String.raw`${NAME} ?<= ?(-?[\d.]+)`, '$1 is at most $2'],
    [String.raw`${NAME} ?> ?(-?[\d.]+)`, '$1 is more than $2'],
    [String.raw`${NAME} ?< ?(-?[\d.]+)`, '$1 is less than $2'],
  ] as const
).map(([form, words]) => [new RegExp(`^${form}$`, 'i'), words]);

/** A simple `only_if` in words. Null for any other, which is shown as it was written. */
export function conditionInWords(condition: string): string | null {
  const parts = condition
    .trim()
    .split(/\s+AND\s+/i)
    .map((part) => {
      const found = FORMS.find(([form]) => form.test(part));
      return found && part.replace(...found);
    });
  return parts.every(Boolean) ? parts.join(', and ') : null;
}

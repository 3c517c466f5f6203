/** The query carries the list that stands beside the card, with its filters. */
export const entryPath = (entryId: string, search = location.search): string =>
  `/entries/${encodeURIComponent(entryId)}${search}`;

export function searchOf(values: Readonly<Record<string, string>>): string {
  const given = new URLSearchParams(Object.entries(values).filter(([, value]) => value !== ''));
  return given.size > 0 ? `?${given}` : '';
}

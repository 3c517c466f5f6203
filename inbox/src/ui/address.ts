import { useSearchParams } from 'wouter';

export interface Filtering<Name extends string> {
  /** Empty means unset. */
  readonly values: Readonly<Record<Name, string>>;
  /** The props of the control that sets one. */
  bind(name: Name): { value: string; onChoose(value: string): void };
}

/** Filters live in the address, so that a filtered list can be bookmarked. */
export function useAddress<Name extends string>(names: readonly Name[]): Filtering<Name> {
  const [search, setSearch] = useSearchParams();
  const values = Object.fromEntries(names.map((name) => [name, search.get(name) ?? ''])) as Record<
    Name,
    string
  >;
  const set = (name: Name, value: string): void => {
    // Two fields can settle before the page is drawn again.
    const latest = new URLSearchParams(location.search);
    if (value) latest.set(name, value);
    else latest.delete(name);
    setSearch(latest, { replace: true });
  };
  return { values, bind: (name) => ({ value: values[name], onChoose: (value) => set(name, value) }) };
}

/** The instant of a date or a time as typed, in the reviewer's own zone. Empty if it is not one. */
export function instantOf(typed: string, edge: 'start' | 'end'): string {
  const isDay = !typed.includes('T');
  const moment = new Date(isDay ? `${typed}T00:00` : typed);
  if (!typed || Number.isNaN(moment.getTime())) return '';
  if (edge === 'end' && isDay) moment.setDate(moment.getDate() + 1);
  else if (edge === 'end') moment.setMinutes(moment.getMinutes() + 1);
  return moment.toISOString();
}

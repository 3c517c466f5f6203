import { RecentlyUsed } from '../../common/recently-used.js';
import type { Zone } from '../../sql/dialects/questions/metrics.js';
import { invalid } from '../refusal.js';

const WEEK = 7 * 86_400;
/** 2100, in Unix time. */
const LAST_SHIFT = 4_102_444_800;

export class TimeZone implements Zone {
  #shifts: { at: number; offset: number }[] | undefined;

  /** UTC has no `clock`. */
  constructor(
    readonly name: string,
    private readonly clock: Intl.DateTimeFormat | null,
  ) {}

  get isUtc(): boolean {
    return this.clock === null;
  }

  /** In seconds, at a Unix time. */
  offsetAt(at: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /([+-])(\d+):(\d+)(?::(\d+))?$/.exec(this.clock?.format(at * 1000) ?? '') ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  }

  shifts(): ReturnType<Zone['shifts']> {
    if (this.#shifts) return this.#shifts;
    let offset = this.offsetAt(0);
    this.#shifts = [{ at: 0, offset }];
    for (let week = 0; week < LAST_SHIFT; week += WEEK) {
      let [before, at] = [week, week + WEEK];
      if (this.offsetAt(at) === offset) continue;
      while (at - before > 1) {
        const middle = Math.floor((before + at) / 2);
        if (this.offsetAt(middle) === offset) before = middle;
        else at = middle;
      }
      offset = this.offsetAt(at);
      this.#shifts.push({ at, offset });
    }
    return this.#shifts;
  }
}

const UTC = new TimeZone('UTC', null);
const zones = new RecentlyUsed<TimeZone>({ entries: 100, keyCharacters: 10_000 });

/** Only IANA's names pass: the engines do not agree on what `+02:00` or `CET` means. */
export function timeZoneNamed(written: string): TimeZone {
  if (written === 'UTC') return UTC;
  const known = zones.get(written);
  if (known) return known;
  const clock = clockOf(written);
  const resolved = clock?.resolvedOptions().timeZone ?? '';
  if (resolved === 'UTC') return UTC;
  if (!resolved.includes('/') || !written.includes('/'))
    throw invalid(
      `Unknown time_zone: ${written.slice(0, 60)}. Use an IANA name, such as Europe/Paris, or UTC.`,
    );
  const zone = new TimeZone(resolved.toLowerCase() === written.toLowerCase() ? resolved : written, clock);
  zones.set(written, zone);
  return zone;
}

function clockOf(timeZone: string): Intl.DateTimeFormat | null {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    return null;
  }
}

import { CLOCK_SKEW_MS, type Clock } from '../common/clock.js';

const DOUBT_MS = 86_400_000;

/** A clock to delete by. It believes a leap ahead only once the new time has held for a day. */
export function waryOfLeaps(clock: Clock): Clock {
  const offsetNow = (): number => clock.now().getTime() - performance.now();
  let believed = offsetNow();
  let doubtedSince: number | null = null;
  return {
    now() {
      const [offset, elapsed] = [offsetNow(), performance.now()];
      // After a leap back, the return is doubted too, which only puts a removal off.
      doubtedSince = offset > believed + CLOCK_SKEW_MS ? (doubtedSince ?? elapsed) : null;
      if (doubtedSince === null || elapsed - doubtedSince >= DOUBT_MS)
        [believed, doubtedSince] = [offset, null];
      return new Date(elapsed + believed);
    },
  };
}

/** The source of time. It is passed in so that tests and hosts can control it. */
export interface Clock {
  now(): Date;
}

/** How far machines' clocks may differ. A stored time that is further ahead was written before a clock went back. */
export const CLOCK_SKEW_MS = 60_000;

export const systemClock: Clock = { now: () => new Date() };

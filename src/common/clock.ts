/** The source of time. It is passed in so that tests and hosts can control it. */
export interface Clock {
  now(): Date;
}

export const systemClock: Clock = { now: () => new Date() };

let skewMs = 0;

/** Deadlines are the server's, and a reviewer's own clock can be minutes out. */
export function setServerTime(iso: string): void {
  skewMs = Date.parse(iso) - Date.now();
}

export const serverNow = (): number => Date.now() + skewMs;

export const msUntil = (iso: string): number => Date.parse(iso) - serverNow();

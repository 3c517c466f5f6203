import { onTestFinished } from 'vitest';
import { startRelay } from './start-relay.js';

/** A relay that closes when the test ends. */
export async function relayTo(serverUrl: string) {
  const relay = await startRelay(serverUrl);
  onTestFinished(relay.close);
  return relay;
}

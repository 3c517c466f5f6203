/**
 * Countersign cannot run as it is configured: a missing file, a bad URL, an unreachable database.
 * The message names the cause and the remedy, and never holds a credential.
 */
export class SetupError extends Error {
  override name = 'SetupError';
}

export function messageOf(error: unknown): string {
  // Node reports a refused connection to a name with several addresses as an error with no message.
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

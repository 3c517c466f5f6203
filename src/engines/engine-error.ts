export type EngineFault =
  | 'timeout'
  | 'cancelled'
  | 'connection'
  /** A deadlock, a serialization failure or a busy file: the same work may pass later. */
  | 'conflict'
  /** The server is short of disk, memory or connections, or its storage failed. That too may pass. */
  | 'resources'
  | 'read-only'
  | 'permission'
  | 'unique'
  | 'foreign-key'
  | 'not-null'
  | 'check'
  /** Refused before any row was read: syntax, names or types. The message can quote no data. */
  | 'invalid'
  /** Failed while it ran. The message may quote a stored value. */
  | 'runtime';

/** A message can quote a value of any size. */
const LONGEST_MESSAGE = 2000;

/** A database's failure, sorted into a kind that means the same in every engine. */
export class EngineError extends Error {
  override readonly name = 'EngineError';

  constructor(
    readonly fault: EngineFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message, options);
  }
}

/** The connection was dead before it took the work, which is therefore safe to send again. */
export class StaleConnectionError extends EngineError {
  constructor(message: string, options?: ErrorOptions) {
    super('connection', message, options);
  }
}

export const notAQuery = (): EngineError =>
  new EngineError('read-only', 'The connection is read-only: it runs one query and nothing else.');

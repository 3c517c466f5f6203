export type EngineFault =
  | 'timeout'
  | 'cancelled'
  | 'connection'
  /** It never ran: its caller has too many queries waiting, or no connection came free. */
  | 'busy'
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

/** It is copied, since a slice keeps the whole text in memory. */
export const cutMessage = (message: string): string =>
  message.length > LONGEST_MESSAGE ? `${Buffer.from(message.slice(0, LONGEST_MESSAGE))}…` : message;

/** A database's failure, sorted into a kind that means the same in every engine. */
export class EngineError extends Error {
  override readonly name = 'EngineError';

  constructor(
    readonly fault: EngineFault,
    message: string,
    options?: ErrorOptions,
  ) {
    // The driver's error would keep the whole of it.
    super(cutMessage(message), message.length > LONGEST_MESSAGE ? undefined : options);
  }
}

/** The connection was dead before it took the work, which is therefore safe to send again. */
export class StaleConnectionError extends EngineError {
  /** The gateway ended a sound connection for the sake of other work, and a new one may meet the same. */
  readonly isOurDoing: boolean;

  constructor(message: string, options?: ErrorOptions & { isOurDoing?: boolean }) {
    super('connection', message, options);
    this.isOurDoing = options?.isOurDoing ?? false;
  }
}

export const cancelled = (): EngineError => new EngineError('cancelled', 'The query was cancelled.');

export const timedOut = (timeoutMs: number): EngineError =>
  new EngineError('timeout', `The query was stopped after ${timeoutMs / 1000} s.`);

export const notAQuery = (): EngineError =>
  new EngineError('read-only', 'The connection is read-only: it runs one query and nothing else.');

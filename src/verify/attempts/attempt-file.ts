// Attempts are saved as JSON Lines, one event a line, so that a killed process loses nothing it answered.
import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, SetupError } from '../../common/setup-error.js';
import type { ToolCall } from '../../tools/recorder.js';
import type { RecordedCaller } from '../corpus/example-caller.js';
import { type Attempt, type Conclusion, conclusionOf } from './attempt.js';

export const ATTEMPTS_VERSION = 1;

const LINE_START = `{"version":${ATTEMPTS_VERSION},"attempt":"`;

/** It starts as every line does, as far as it goes. */
export const startsLikeEvent = (text: string): boolean =>
  LINE_START.startsWith(text.slice(0, LINE_START.length));

export type AttemptEvent =
  /** `example` is an id or a question. */
  | ({ readonly event: 'start'; readonly example: string | null } & RecordedCaller)
  | ({ readonly event: 'call'; readonly elapsedSeconds: number } & ToolCall)
  | ({ readonly event: 'answer'; readonly elapsedSeconds: number } & Conclusion);

/** Creates the file if need be, and refuses to add to one that holds anything else. */
export function prepareAttemptFile(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const descriptor = openSync(path, 'a+', 0o600);
    try {
      const bytesAt = (position: number, length: number): string => {
        const buffer = Buffer.alloc(length);
        return buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, length, position));
      };
      const { size } = fstatSync(descriptor);
      const [head = ''] = bytesAt(0, 1024).trimStart().split('\n', 1);
      if (!startsLikeEvent(head.replace(/\s/g, '')))
        throw new Error('it holds something other than attempts');
      if (size > 0 && bytesAt(size - 1, 1) !== '\n') appendFileSync(descriptor, '\n');
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw new SetupError(`Cannot record to ${path}: ${messageOf(error)}. Name another file.`);
  }
}

/** Starts an attempt, and returns what adds to it. Each call is one append, so processes can share a file. */
export function attemptWriter(path: string): (...events: readonly AttemptEvent[]) => void {
  const attempt = randomUUID();
  return (...events) =>
    appendFileSync(
      path,
      events.map((event) => `${JSON.stringify({ version: ATTEMPTS_VERSION, attempt, ...event })}\n`).join(''),
      { mode: 0o600 },
    );
}

/** Adds an attempt to a file that `countersign eval` reads. Its example needs an id or a question. */
export function saveAttempt(path: string, attempt: Attempt): void {
  const { example, calls, elapsedSeconds } = attempt;
  const name = example.id || example.question;
  if (!name) throw new TypeError('Give the example an id or a question, by which to find it again.');
  prepareAttemptFile(path);
  attemptWriter(path)(
    { event: 'start', example: name },
    ...calls.map((call) => ({ event: 'call' as const, ...call, elapsedSeconds })),
    { event: 'answer', ...conclusionOf(attempt), elapsedSeconds },
  );
}

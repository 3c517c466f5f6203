import { SetupError } from '../setup-error.js';
import type { Path } from './node.js';

/** One mistake in a user's file. */
export interface Fault {
  readonly file: string;
  /** From 1. Null where there is no text to point at. */
  readonly line: number | null;
  readonly path: Path;
  /** What is wrong, and then what to do: a sentence each. */
  readonly message: string;
  readonly remedy: string;
}

const MOST_FAULTS_PRINTED = 100;

/** A file cannot be used. The message has a line for each fault. */
export class InvalidFileError extends SetupError {
  override name = 'InvalidFileError';

  constructor(readonly faults: readonly Fault[]) {
    const lines = faults.slice(0, MOST_FAULTS_PRINTED).map(formatFault);
    if (faults.length > lines.length) lines.push(`and ${faults.length - lines.length} more`);
    super(faults.length === 1 ? lines.join('') : [`${faults.length} faults:`, ...lines].join('\n  '));
  }
}

export function formatFault({ file, line, path, message, remedy }: Fault): string {
  const place = line === null ? file : `${file}:${line}`;
  return [place, formatPath(path), `${message} ${remedy}`].filter(Boolean).join(': ');
}

function formatPath(path: Path): string {
  return path
    .map((step) =>
      typeof step === 'string' && /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
    )
    .join('')
    .replace(/^\./, '');
}

import type { RunOptions } from '../../verify/target.js';

const ERASE_LINE = '\r\x1b[K';

/** Runs one step, with a counter on standard error if that is a terminal. */
export async function withProgress<T>(title: string, step: (options: RunOptions) => Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') return step({});
  stderr.write(`${title}…`);
  try {
    return await step({
      onProgress: (done, total) => stderr.write(`${ERASE_LINE}${title} ${done}/${total}`),
    });
  } finally {
    stderr.write(ERASE_LINE);
  }
}

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { projectRoot } from './needs.js';

export const programPath = join(projectRoot, 'dist', 'cli', 'main.js');

/** Runs the built program to its end. */
export function countersign(args: string[], options: { cwd?: string; env?: Record<string, string> } = {}) {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      process.execPath,
      [programPath, ...args],
      { cwd: options.cwd, env: { ...process.env, ...options.env }, maxBuffer: 2 ** 28 },
      (_error, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end();
  });
}

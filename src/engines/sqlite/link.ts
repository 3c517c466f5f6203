import { type ChildProcess, fork } from 'node:child_process';
import { packagePath } from '../../common/package.js';
import { EngineError, StaleConnectionError } from '../engine-error.js';
import type { Link } from '../pool.js';
import type { Calls, Opening, Reply } from './messages.js';

const PROGRAM = packagePath('dist', 'engines', 'sqlite', 'child.js');

/** A child process with one SQLite connection. */
export class SqliteLink implements Link {
  usable = true;
  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private readonly pending: ((reply: Reply) => void)[] = [];

  constructor(opening: Opening) {
    this.child = fork(PROGRAM, [JSON.stringify(opening)], {
      // The host's flags, such as a debugger's port, are not for us; and standard output may be MCP's.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: '' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child.on('message', (reply: Reply) => this.pending.shift()?.(reply));
    this.exited = new Promise((resolve) => {
      const lost = (cause: string): void => {
        this.usable = false;
        const message = `The SQLite process ended (${cause}).`;
        for (const settle of this.pending.splice(0)) settle({ fault: 'connection', message });
        resolve();
      };
      this.child.on('exit', (status, signal) => lost(signal ?? `status ${status}`));
      this.child.on('error', (error) => lost(error.message));
    });
  }

  call<Name extends keyof Calls>(
    name: Name,
    request: Parameters<Calls[Name]>[0],
  ): Promise<ReturnType<Calls[Name]>> {
    if (!this.usable) return Promise.reject(new StaleConnectionError('The SQLite process has ended.'));
    return new Promise((resolve, reject) => {
      this.pending.push((reply) => {
        if ('fault' in reply) reject(new EngineError(reply.fault, reply.message));
        else resolve(reply.value as ReturnType<Calls[Name]>);
      });
      this.child.send([name, request], (error) => {
        if (!error) return;
        this.usable = false;
        reject(new StaleConnectionError('The SQLite process has ended.'));
      });
    });
  }

  async close(): Promise<void> {
    // An idle connection closes in order, so that SQLite tidies its journal.
    const closing = this.usable && this.pending.length === 0 ? this.call('close', null) : undefined;
    this.usable = false;
    await closing?.catch(() => {});
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

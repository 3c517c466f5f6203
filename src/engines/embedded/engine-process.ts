import { type ChildProcess, fork, type SerializationType } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { packagePath } from '../../common/package.js';
import { SetupError } from '../../common/setup-error.js';
import { EngineError, StaleConnectionError } from '../engine-error.js';
import type { MemoryCap } from './memory-cap.js';
import { type CallsOf, GROWTH_PIPE, type Reply, type Watch } from './messages.js';

export interface Program {
  /** Its `child.js` is in the folder of this name, in lower case. */
  readonly name: string;
  readonly argument?: unknown;
  readonly scratch: string | null;
  readonly cap: MemoryCap | null;
  readonly serialization: SerializationType;
  readonly env?: NodeJS.ProcessEnv;
  /** Even when idle it keeps a host's program from ending, so that an approval which comes later is run. */
  readonly holdsHost?: boolean;
}

interface Pending {
  resolve(value: never): void;
  reject(error: Error): void;
}

/** An embedded engine runs apart from the gateway, since only killing it is sure to end its work and free its memory. */
export class EngineProcess<Calls extends CallsOf<Calls>> {
  isAlive = true;
  private readonly child: ChildProcess;
  private readonly growth: Socket | undefined;
  private readonly exited: Promise<void>;
  private readonly pending = new Map<number, Pending>();
  private calls = 0;
  private cause: EngineError | undefined;

  constructor(private readonly program: Program) {
    const { name, argument = null, scratch, cap, serialization, env } = program;
    const watch: Watch = { gateway: process.pid, scratch, capBytes: cap?.bytes ?? null };
    const file = packagePath('dist', 'engines', name.toLowerCase(), 'child.js');
    this.child = fork(file, [JSON.stringify(watch), JSON.stringify(argument)], {
      // The host's flags, such as a debugger's port, are not for us; and standard output may be MCP's.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: '', ...env },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc', 'pipe'],
      serialization,
    });
    this.child.on('message', ([id, failure, value]: Reply) => {
      const call = this.pending.get(id);
      this.pending.delete(id);
      if (this.isAlive && !this.isBusy && !program.holdsHost) this.hold('unref');
      if (!failure) call?.resolve(value as never);
      else if (failure.fault === 'setup') call?.reject(new SetupError(failure.message));
      else call?.reject(new EngineError(failure.fault, failure.message));
    });
    this.growth = this.child.stdio?.[GROWTH_PIPE] as Socket | undefined;
    if (this.growth)
      createInterface({ input: this.growth })
        .on('line', (line) => this.isAlive && cap?.report(this, Number(line)))
        .on('error', () => {});
    this.exited = new Promise((resolve) => {
      const lost = (how: string): void => {
        this.isAlive = false;
        cap?.forget(this);
        const cause = this.cause ?? new EngineError('connection', `The ${name} process ended (${how}).`);
        for (const call of this.pending.values()) call.reject(cause);
        this.pending.clear();
        resolve();
      };
      // By `close`, the watchdog's last word has been read.
      this.child.on('close', (status, signal) => lost(signal ?? `status ${status}`));
      this.child.on('error', (error) => lost(error.message));
    });
  }

  get isBusy(): boolean {
    return this.pending.size > 0;
  }

  call<Name extends keyof Calls>(
    name: Name,
    request: Parameters<Calls[Name]>[0],
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (!this.isAlive) return Promise.reject(this.ended());
    return new Promise((resolve, reject) => {
      const id = this.calls++;
      this.hold('ref');
      this.pending.set(id, { resolve, reject });
      this.child.send([id, name, request], (error) => {
        if (!error) return;
        reject(this.ended());
        void this.kill();
      });
    });
  }

  /** The calls in hand fail with `cause`. */
  kill(cause?: EngineError): Promise<void> {
    this.isAlive = false;
    this.cause ??= cause;
    this.program.cap?.forget(this);
    this.hold('ref');
    this.child.kill('SIGKILL');
    return this.exited;
  }

  private hold(how: 'ref' | 'unref'): void {
    for (const handle of [this.child, this.child.channel, this.growth]) handle?.[how]();
  }

  private ended(): EngineError {
    return new StaleConnectionError(`The ${this.program.name} process has ended.`, {
      isOurDoing: this.cause !== undefined,
    });
  }
}

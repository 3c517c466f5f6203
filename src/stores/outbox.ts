export interface Notice {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  readonly id: string;
  /** `settled`: it is no longer pending. `reported`: the executor has said what became of the write. */
  readonly kind: 'filed' | 'expiring' | 'settled' | 'reported';
  readonly tenantId: string;
  readonly entryId: string;
  /** As it was when the notice arose. */
  readonly status: string;
  readonly execution: string | null;
  /** From 1. */
  readonly attempt: number;
}

export interface ClaimOptions {
  readonly limit: number;
  /** A notice that is neither finished nor put off by then can be claimed again. */
  readonly leaseMs: number;
  /** A pending entry gets one `expiring` notice once its deadline is this near. */
  readonly expiringWithinMs: number;
}

export type ReceiverState = 'open' | 'paused' | 'dropped';

/** Notices for one receiver, shared by every process that opens it by the same name. */
export interface Outbox {
  /** Due notices, oldest first, that no other process holds. None unless the receiver is open. */
  claim(options: ClaimOptions, signal?: AbortSignal): Promise<Notice[]>;
  /** It was delivered, or is given up. */
  finish(notice: Notice): Promise<void>;
  retry(notice: Notice, delayMs: number): Promise<void>;
  /** Puts it back at the front of the queue. */
  release(notice: Notice, options: { readonly wasTried: boolean }): Promise<void>;
  state(): Promise<ReceiverState>;
  /** Its notices wait meanwhile. */
  pause(forMs: number): Promise<void>;
  /** Its notices are discarded, and it gets no more until it is resumed. */
  drop(): Promise<void>;
}

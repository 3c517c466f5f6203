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

/** Notices for one receiver, shared by every process that opens it by the same name. */
export interface Outbox {
  /** Due notices, oldest first, that no other process holds. */
  claim(options: ClaimOptions): Promise<Notice[]>;
  /** It was delivered, or is given up. */
  finish(notice: Notice): Promise<void>;
  retry(notice: Notice, delayMs: number): Promise<void>;
}

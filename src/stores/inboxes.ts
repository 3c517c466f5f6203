/** An address at which this Docket's inbox was served. It may be down by now. */
export interface Inbox {
  readonly origin: string;
  /** A `local` one is shared by the `mcp` processes of one machine. */
  readonly kind: 'local' | 'served';
  /** With it, whatever answers there can prove that it reads this Docket. It signs no one in. */
  readonly secret: string;
}

export interface Inboxes {
  /** An origin that is known keeps its secret. Only the latest few are remembered. */
  announce(origin: string, kind: Inbox['kind']): Promise<Inbox>;
  /** Announces a local inbox only if none is remembered, and gives the one that stands. */
  nominate(origin: string): Promise<Inbox>;
  /** The last to be announced comes first. */
  list(): Promise<Inbox[]>;
  forget(origin: string): Promise<void>;
}

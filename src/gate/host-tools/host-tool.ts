import type { FieldSchema, Operation } from '../../protocol/affidavit.js';
import type { EvidenceCard } from '../../protocol/card.js';
import type { TurnContext } from '../../protocol/context.js';
import type { Status } from '../../protocol/entry.js';
import type { RefusalCode } from '../../protocol/refusal.js';

/** One of the host's own tools, described for the gate. */
export interface HostTool<Args = unknown> {
  readonly name: string;
  /** Anything but `false` makes it a write tool. */
  readonly writeCapable: boolean;
  /** Runs a read tool. A write tool's is never called, but a tool that has none is uncovered. */
  execute?(args: Args, ctx: TurnContext): unknown;
  /** What a call of a write tool would touch. */
  operation?(args: Args): Operation;
  /** Lets a missing projection be refused at wire-up, and not at the first call. */
  readonly operationKind?: Operation['kind'] | undefined;
  readonly schema?: FieldSchema | undefined;
  readonly operationLabel?: string | undefined;
  readonly executedBy?: 'host' | 'provider' | undefined;
  readonly hostedMcp?: boolean | undefined;
}

/** For the host. A model gets `modelOutputOf(result)`, since a card holds values. */
export type ToolResult =
  | { readonly kind: 'write'; readonly entryId: string; readonly status: Status; readonly card: EvidenceCard }
  | { readonly kind: 'read'; readonly result: unknown }
  | { readonly kind: 'error'; readonly code: RefusalCode | 'tool-error'; readonly message: string };

export interface GatedTool<Args = unknown> {
  readonly name: string;
  /** A refusal is returned as the `error` kind. A caller error, or a lost Docket, is thrown. */
  execute(args: Args): Promise<ToolResult>;
}

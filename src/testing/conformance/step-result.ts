import type { EvidenceCard } from '../../protocol/card.js';
import type { Status } from '../../protocol/entry.js';

export interface StepResult {
  readonly refusal?: { readonly code: string; readonly message: string };
  /** The entry that the step filed or acted on. */
  readonly entryId?: string | undefined;
  /** Where it filed, if the step has a context of its own. */
  readonly tenantId?: string | undefined;
  /** Present if the step filed. */
  readonly card?: EvidenceCard;
  readonly expired?: { readonly count: number; readonly more: boolean };
  readonly page?: { readonly count: number; readonly more: boolean; readonly statuses: readonly Status[] };
  /** Of a call through an adapter: what a read gave the host, what the model was given, or what was thrown. */
  readonly read?: { readonly result: unknown };
  readonly modelText?: string;
  readonly thrown?: string;
}

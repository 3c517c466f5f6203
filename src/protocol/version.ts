import { Refusal } from './refusal.js';

/** The wire version of Affiant's rulebook v0.2.0. */
export const PROTOCOL_VERSION = '0.1.0';

// Records that the 0.1.0 schemas cannot describe carry the version that introduced their shape.
export const MULTI_PARTY_VERSION = '0.3.0';
export const WITHDRAWAL_VERSION = '0.4.0';

const majorOf = (version: string): string | undefined => version.split('.')[0];

/** Refuses a record of another major version, whose properties may mean something else. */
export function checkProtocolVersion({ protocolVersion }: { readonly protocolVersion: string }): void {
  if (majorOf(protocolVersion) === majorOf(PROTOCOL_VERSION)) return;
  throw new Refusal(
    'protocol-version-unsupported',
    `This record has protocol version ${protocolVersion}, and this release reads ${majorOf(PROTOCOL_VERSION)}.x. Upgrade Countersign.`,
  );
}

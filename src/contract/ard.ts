// Agentic Resource Discovery: how a catalog tells agents of a server and of the contract that governs it.
import { byCodePoint } from './canonical-json.js';
import type { Contract } from './contract.js';
import { digestContract } from './digest.js';

export interface ArdOptions {
  /** Such as `example.com`. */
  readonly publisherDomain: string;
  readonly mcpCardUrl: string;
  /** Where the contract's canonical bytes are served. */
  readonly contractUrl: string;
  readonly description?: string | undefined;
  /** The digest of the contract as it runs. By default it is worked out from the files. */
  readonly digest?: string | undefined;
}

export interface ArdEntry {
  readonly identifier: string;
  readonly displayName: string;
  readonly mediaType: 'application/mcp-server-card+json';
  readonly url: string;
  readonly version: string;
  readonly trustManifest: {
    readonly identity: string;
    readonly attestations: readonly {
      readonly type: 'data-contract';
      readonly uri: string;
      readonly mediaType: 'application/json';
      readonly digest: string;
    }[];
  };
  readonly description?: string;
  readonly tags?: readonly string[];
}

/** The document to serve at `/.well-known/ai-catalog.json`. */
export interface ArdCatalog {
  readonly specVersion: '1.0';
  readonly host: { readonly displayName: string; readonly identifier?: string };
  readonly entries: readonly ArdEntry[];
}

/** The catalog entry of an MCP server, which attests to its contract's digest. */
export async function ardEntry(contract: Contract, options: ArdOptions): Promise<ArdEntry> {
  const { publisherDomain, mcpCardUrl, contractUrl, description } = options;
  const identifier = `urn:air:${publisherDomain}:mcp:${contract.name}`;
  const schemas = contract.semantic.allowed_tables
    .filter(({ tables }) => tables.length > 0)
    .map(({ schema }) => schema);
  const digest = options.digest ?? (await digestContract(contract));
  return {
    identifier,
    displayName: `${contract.name} (contract-governed)`,
    mediaType: 'application/mcp-server-card+json',
    url: mcpCardUrl,
    version: contract.version,
    trustManifest: {
      identity: identifier,
      attestations: [{ type: 'data-contract', uri: contractUrl, mediaType: 'application/json', digest }],
    },
    ...(description && { description }),
    ...(schemas.length > 0 && { tags: [...new Set(schemas)].sort(byCodePoint) }),
  };
}

/** Wraps entries in the catalog of one host. */
export function ardCatalog(host: ArdCatalog['host'], entries: readonly ArdEntry[]): ArdCatalog {
  return { specVersion: '1.0', host, entries };
}

// What anyone may learn without a credential: where MCP is, who issues its tokens, and the contract's name and digest.
import type { Hono } from 'hono';
import { VERSION } from '../../common/package.js';
import { ardCatalog, ardEntry } from '../../contract/ard.js';
import { canonicalContract } from '../../contract/digest.js';
import type { LiveGateway } from '../../gateway/live-gateway.js';
import { agentScopes } from '../../identity/oidc-options.js';
import { RESOURCE_METADATA_PATH } from '../http/admit.js';
import type { Env } from '../http/context.js';
import { HttpError } from '../http/http-error.js';
import type { Site } from '../site.js';

const CARD_PATH = '/.well-known/mcp/server-card.json';
const CONTRACT_PATH = '/contract.json';

export function addDiscovery(
  app: Hono<Env>,
  { origin, oidc, publishContract }: Site,
  gateway: LiveGateway,
): void {
  const mcpUrl = `${origin}/mcp`;

  app.on('GET', [RESOURCE_METADATA_PATH, `${RESOURCE_METADATA_PATH}/mcp`], (c) =>
    c.json({
      resource: c.req.path.endsWith('/mcp') ? mcpUrl : origin,
      resource_name: 'Countersign',
      bearer_methods_supported: ['header'],
      ...(oidc && { authorization_servers: [oidc.issuer], scopes_supported: agentScopes(oidc) }),
    }),
  );

  app.get(CARD_PATH, (c) =>
    c.json({
      name: 'countersign',
      title: gateway.current.contract.name,
      version: VERSION,
      remotes: [{ type: 'streamable-http', url: mcpUrl }],
    }),
  );

  app.get('/.well-known/ai-catalog.json', async (c) => {
    const { contract, digest } = gateway.current;
    const { hostname } = new URL(origin);
    const urls = { mcpCardUrl: origin + CARD_PATH, contractUrl: origin + CONTRACT_PATH };
    const entry = await ardEntry(contract, { publisherDomain: hostname, digest, ...urls });
    // The tags are the names of schemas.
    const { tags: _tags, ...untagged } = entry;
    return c.json(ardCatalog({ displayName: hostname }, [publishContract ? entry : untagged]));
  });

  const canonical = gateway.derived(({ contract, layer }) => canonicalContract(contract, layer.model));
  app.get(CONTRACT_PATH, async (c) => {
    if (!publishContract)
      throw new HttpError(
        403,
        'contract-not-published',
        'The contract names principals and their rows, so it is served only with --publish-contract.',
      );
    return c.body(await canonical(), 200, { 'Content-Type': 'application/json' });
  });
}

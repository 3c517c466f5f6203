import { z } from 'zod';
import { suggest } from '../../common/fuzzy/nearest.js';
import { namedRoles } from '../../contract/named-roles.js';
import type { ContractSummary } from '../api-types.js';
import { HttpError } from '../http/http-error.js';
import { logFailure } from '../log.js';
import { route } from './route.js';

export const CONTRACT_ROUTE = route({
  method: 'GET',
  path: '/api/contract',
  access: 'reviewer',
  operationId: 'getContract',
  summary: 'What the contract lets agents read and propose, with its metric graph',
  query: z.object({
    metric: z.string().optional().describe('Keep the edges nearest to this metric'),
    role: z.string().optional().describe('Say only what an agent with this role gets'),
  }),
  answer: 'ContractSummary',
  async handle({ site, caller: { tenant }, query }): Promise<ContractSummary> {
    const shown = site.shown?.();
    if (!shown) throw new HttpError(404, 'no-contract', 'This inbox was started without --contract.');
    const { contract } = shown.layer;
    const roles = [...namedRoles(contract)];
    if (query.role !== undefined && !roles.includes(query.role)) {
      const remedy = roles.length > 0 ? suggest(query.role, roles) : 'It names none.';
      throw new HttpError(400, 'invalid-request', `The contract names no such role. ${remedy}`);
    }
    // An inbox that has only a Docket never loads the SQL half.
    const [{ summariseContract }, { livePolicyOf }] = await Promise.all([
      import('../contract/contract-summary.js'),
      import('../contract/table-terms.js'),
    ]);
    const policy = await (shown.reader &&
      livePolicyOf(contract, shown.reader).catch((error: unknown) => {
        logFailure(site.log, error);
        return null;
      }));
    return summariseContract(shown, policy ?? null, { ...query, tenant });
  },
});

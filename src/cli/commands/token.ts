import { type Command, Option } from 'commander';
import { SetupError } from '../../common/setup-error.js';
import type { TokenRequest, TokenSummary } from '../../identity/identity.js';
import { checkNames } from '../../identity/names.js';
import { attributeFlag, type CallerFlags, claimsOf, roleFlag, withoutVariable } from '../caller-flags.js';
import { BLOCKED_OR_FAILED } from '../exit-status.js';
import { type DocketFlags, docketUrl, withDocket, withDocketFlags } from '../open-docket.js';
import { flag, jsonFlag, tenantFlag } from '../options.js';
import { table } from '../terminal.js';
import { warn } from '../warn.js';

interface CreateFlags extends DocketFlags, CallerFlags {
  readonly reviewer?: string;
  readonly agent?: string;
  readonly expiresIn?: string;
  readonly json?: boolean;
}

export function addTokenCommand(program: Command): void {
  const token = program
    .command('token')
    .description('create, list and revoke the tokens of agents and reviewers');

  withDocketFlags(token.command('create'))
    .description('print a new token, once; only its hash is stored')
    .addOption(flag('--reviewer <name>', 'for a person who decides on writes'))
    .addOption(flag('--agent <principal>', 'for an agent that reads and proposes'))
    .addOption(tenantFlag())
    .addOption(roleFlag(withoutVariable, 'its bearer'))
    .addOption(attributeFlag(withoutVariable, 'an agent'))
    .addOption(flag('--expires-in <duration>', 'such as 12h or 90d (default: until it is revoked)'))
    .addOption(jsonFlag())
    .action(async (flags: CreateFlags) => {
      const request = await requestOf(flags);
      if (docketUrl(flags).trim().toLowerCase() === 'memory:') {
        throw new SetupError(
          'A token in a memory: Docket would end with this command. Use sqlite:PATH or postgres://….',
        );
      }
      const created = await withDocket(flags, { create: true }, (storage) => storage.tokens.create(request));
      if (request.role === 'agent' && request.contract === undefined)
        warn('With no --contract, this token works only while its Docket serves one contract.');
      console.log(flags.json ? JSON.stringify(created) : created.token);
    });

  withDocketFlags(token.command('list'))
    .description('list tokens by their ids')
    .addOption(flag('--tenant <name>', "only this tenant's (default: every tenant's)"))
    .addOption(jsonFlag())
    .action(async (flags: DocketFlags & { tenant?: string; json?: boolean }) => {
      const tokens = await withDocket(flags, { create: false }, (storage) =>
        storage.tokens.list(flags.tenant),
      );
      console.log(flags.json ? JSON.stringify(tokens) : tableOf(tokens));
    });

  withDocketFlags(token.command('revoke'))
    .description('end a token, and every browser session made from it')
    .argument('<id>', 'an id from "token list", or the token itself')
    .addOption(new Option('--json').hideHelp())
    .action(async (given: string, flags: DocketFlags & { json?: boolean }) => {
      const revoked = await withDocket(flags, { create: false }, async ({ tokens }) => {
        const id = (await tokens.identify(given))?.tokenId ?? given.trim();
        return (await tokens.revoke(id)) ? id : null;
      });
      if (flags.json) console.log(JSON.stringify({ revoked }));
      else if (revoked) console.log(`Revoked ${revoked}.`);
      if (revoked) return;
      console.error('countersign: There is no such token. "countersign token list" shows their ids.');
      process.exitCode = BLOCKED_OR_FAILED;
    });
}

async function requestOf(flags: CreateFlags): Promise<TokenRequest> {
  const { reviewer, agent, tenant, expiresIn } = flags;
  const name = reviewer ?? agent;
  if (name === undefined || (reviewer !== undefined && agent !== undefined)) {
    throw new SetupError('Pass one of --reviewer NAME and --agent PRINCIPAL. A token is never both.');
  }
  if (reviewer !== undefined && flags.attribute)
    throw new SetupError('A reviewer has roles but no attributes. Leave out --attribute.');
  const { roles, attributes } = claimsOf(flags);
  checkNames({ name, tenant });
  const { durationMs } = await import('../../contract/duration.js');
  const ttlMs = expiresIn === undefined ? undefined : durationMs(expiresIn);
  if (ttlMs !== undefined && !(ttlMs > 0))
    throw new SetupError('--expires-in takes a number and a unit, such as 30m, 12h or 90d.');
  if (reviewer !== undefined) return { role: 'reviewer', name, tenant, roles, ttlMs };
  const { loadContract } = await import('../../contract/load.js');
  const contract = flags.contract === undefined ? undefined : (await loadContract(flags.contract)).name;
  return { role: 'agent', name, tenant, roles, attributes, contract, ttlMs };
}

function tableOf(tokens: readonly TokenSummary[]): string {
  if (tokens.length === 0) return 'There are no tokens. Make one with "countersign token create".';
  const heading = [
    'ID',
    'ROLE',
    'NAME',
    'TENANT',
    'STATUS',
    'CREATED',
    'EXPIRES',
    'ROLES',
    'ATTRIBUTES',
    'CONTRACT',
  ];
  return table(
    heading,
    tokens.map(({ id, role, name, tenant, status, createdAt, expiresAt, roles, attributes, contract }) => [
      id,
      role,
      name,
      tenant,
      status,
      createdAt,
      expiresAt ?? 'never',
      roles.join(',') || '-',
      Object.entries(attributes)
        .map(([key, values]) => `${key}=${values.join(',')}`)
        .join(' ') || '-',
      contract ?? '-',
    ]),
  );
}

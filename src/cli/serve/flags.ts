import { type Command, InvalidArgumentError, type Option } from 'commander';
import { DEFAULT_SIGN_IN_MINUTES } from '../../identity/oidc-options.js';
import { DEFAULT_PORT, DEFAULT_SERVER_LIMITS, type ServerLimits } from '../../server/limits.js';
import type { GatewayFlags } from '../gateway-flags.js';
import { flag, wholeNumber } from '../options.js';

export interface WebhookFlags {
  readonly webhookUrl?: string;
  readonly webhookSecret?: string;
}

export interface OidcFlags {
  readonly oidcIssuer?: string;
  readonly oidcAudience?: string;
  readonly oidcJwksUrl?: string;
  readonly oidcPrincipalClaim?: string;
  readonly oidcTenantClaim?: string;
  readonly oidcTenant?: string;
  readonly oidcReviewer?: string;
  readonly oidcScope?: readonly string[];
  readonly oidcClientId?: string;
  readonly oidcClientSecret?: string;
  readonly oidcSignInScope?: readonly string[];
  readonly oidcSignInMinutes?: number;
}

export interface ServeFlags extends GatewayFlags, WebhookFlags, OidcFlags, ServerLimits {
  readonly host: string;
  readonly port: number;
  readonly publicUrl?: string;
  readonly allowHost?: readonly string[];
  readonly publishContract?: boolean;
  readonly logLevel: string;
  readonly metricsToken?: string;
}

export const portFlag = (description: string): Option =>
  flag('--port <n>', description).argParser(wholeNumber(0, 65_535));

export function origin(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError(
    'Give an http:// or https:// address with no path, such as https://countersign.example.com.',
  );
}

function hostNames(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim().toLowerCase());
  if (names.every((name) => /^[\w.-]+$/.test(name))) return [...earlier, ...names];
  throw new InvalidArgumentError('Give host names, with no scheme or port, separated by commas.');
}

function scopes(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(/[\s,]+/).filter(Boolean);
  if (names.length > 0 && names.every((name) => /^[!#-[\]-~]+$/.test(name))) return [...earlier, ...names];
  throw new InvalidArgumentError('Give scopes in ASCII, with no quote or backslash, separated by spaces.');
}

const limitFlag = (
  flags: string,
  description: string,
  name: keyof ServerLimits,
  min: number,
  max?: number,
): Option => flag(flags, description).argParser(wholeNumber(min, max)).default(DEFAULT_SERVER_LIMITS[name]);

export const shutdownFlag = (): Option =>
  limitFlag('--shutdown-seconds <n>', 'how long it may take to stop', 'shutdownSeconds', 0, 3600);

export const withWebhookFlags = (command: Command): Command =>
  command
    .addOption(flag('--webhook-url <url>', 'is told when an entry is filed, about to expire or settled'))
    .addOption(flag('--webhook-secret <secret>', "signs the webhook's messages"));

export const withServerFlags = (command: Command): Command =>
  command
    .addOption(flag('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(portFlag('the port to listen on; 0 is any free one').default(DEFAULT_PORT))
    .addOption(flag('--public-url <url>', 'where people and agents reach it, for links').argParser(origin))
    .addOption(flag('--allow-host <names>', 'other host names that it answers to').argParser(hostNames))
    .addOption(limitFlag('--max-body-bytes <n>', 'the largest request', 'maxBodyBytes', 1))
    .addOption(limitFlag('--rate-limit <n>', 'requests a second from one caller', 'rateLimit', 1))
    .addOption(shutdownFlag())
    .addOption(flag('--publish-contract', 'serve the whole contract to anyone, for the ARD catalog'))
    .addOption(
      flag('--log-level <level>', 'of the log on standard error')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    )
    .addOption(flag('--metrics-token <secret>', 'the bearer token that /metrics takes (default: none does)'))
    .addOption(flag('--oidc-issuer <url>', 'also accept JWTs from this issuer'))
    .addOption(flag('--oidc-audience <name>', 'an "aud" to accept, beside the URL of /mcp'))
    .addOption(
      flag('--oidc-scope <scopes>', 'what MCP clients ask the issuer for (default: openid)').argParser(
        scopes,
      ),
    )
    .addOption(flag('--oidc-jwks-url <url>', "the issuer's keys (default: by discovery)"))
    .addOption(flag('--oidc-principal-claim <claim>', 'names the principal or reviewer (default: sub)'))
    .addOption(flag('--oidc-tenant-claim <claim>', 'names the tenant'))
    .addOption(
      flag('--oidc-tenant <name>', 'the tenant of every bearer, with no such claim (default: default)'),
    )
    .addOption(
      flag('--oidc-reviewer <claim=value>', 'marks a reviewer, such as groups=approvers (default: none is)'),
    )
    .addOption(
      flag('--oidc-client-id <id>', "the inbox's client, with which reviewers sign in at the issuer"),
    )
    .addOption(flag('--oidc-client-secret <secret>', 'its secret, unless it is a public client'))
    .addOption(
      flag('--oidc-sign-in-scope <scopes>', 'what it asks for (default: openid profile email)').argParser(
        scopes,
      ),
    )
    .addOption(
      flag(
        '--oidc-sign-in-minutes <n>',
        `how long such a sign-in lasts (default: ${DEFAULT_SIGN_IN_MINUTES})`,
      ).argParser(wholeNumber(1, 720)),
    );

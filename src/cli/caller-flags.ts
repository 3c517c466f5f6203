// Who a command acts as, said the same way on every command.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { faultOfAttributeName, faultOfName } from '../identity/names.js';
import type { CallerClaims } from '../policy/caller.js';
import { flag, tenantFlag } from './options.js';

export interface CallerFlags {
  readonly principal?: string;
  readonly tenant: string;
  readonly role?: readonly string[];
  readonly attribute?: readonly (readonly [name: string, value: string])[];
}

export interface FlaggedClaims extends CallerClaims {
  readonly roles: readonly string[];
  readonly attributes: Readonly<Record<string, readonly string[]>>;
}

type MakeOption = (flags: string, description: string) => Option;

/** For a credential, which must not take on a role from a variable that was left in a shell. */
export const withoutVariable: MakeOption = (flags, description) => new Option(flags, description);

export const roleFlag = (make: MakeOption, whose: string): Option =>
  repeatable(make('--role <name>', `a role of ${whose} (repeatable)`), readRole);

export const attributeFlag = (make: MakeOption, whose: string): Option =>
  repeatable(
    make('--attribute <name=value>', `an attribute of ${whose} (repeatable; repeat it for a list)`),
    readPair,
  );

export const withCallerFlags = (command: Command): Command =>
  command
    .addOption(flag('--principal <name>', 'who the caller is (default: anonymous)'))
    .addOption(tenantFlag())
    .addOption(roleFlag(flag, 'the caller'))
    .addOption(attributeFlag(flag, 'the caller'));

/** Unchecked. A command that has a contract uses `flaggedCaller`. */
export function claimsOf({ principal, tenant, role = [], attribute = [] }: CallerFlags): FlaggedClaims {
  const lists = new Map<string, string[]>();
  for (const [name, value] of attribute) lists.set(name, [...(lists.get(name) ?? []), value]);
  return { principal, tenant, roles: role, attributes: Object.fromEntries(lists) };
}

/** A variable cannot be repeated, and a value may hold any separator, so it gives several as a JSON list. */
function repeatable<Item>(option: Option, read: (text: string) => Item): Option {
  return option.argParser((text, earlier: Item[] = []) => {
    const isList = option.envVar !== undefined && text === process.env[option.envVar] && /^\s*\[/.test(text);
    return [...earlier, ...(isList ? textsIn(text) : [text]).map(read)];
  });
}

function textsIn(json: string): string[] {
  try {
    const items: unknown[] = JSON.parse(json);
    if (items.every((item) => typeof item === 'string')) return items;
  } catch {
    // Refused below, with the remedy.
  }
  throw new InvalidArgumentError('Give one value, or a JSON list of text such as ["a", "b"].');
}

function readRole(role: string): string {
  const fault = faultOfName(role);
  if (fault) throw new InvalidArgumentError(`The role ${fault}.`);
  return role;
}

function readPair(text: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new InvalidArgumentError('Write NAME=VALUE, such as store_ids=1.');
  const fault = faultOfAttributeName(name);
  if (fault) throw new InvalidArgumentError(`The name ${fault}.`);
  return [name, value];
}

import { SetupError } from '../../common/setup-error.js';
import { digestOfCanonical } from '../../contract/digest.js';
import type { KeptContracts } from '../../stores/kept-contracts.js';
import { printable, table } from '../terminal.js';

export async function listContracts(contracts: KeptContracts, asJson: boolean): Promise<string> {
  const kept = await contracts.list();
  if (asJson) return JSON.stringify(kept);
  if (kept.length === 0)
    return 'The Docket has kept no contract yet. A gateway leaves its own when it starts.';
  return table(
    ['digest', 'name', 'version', 'first loaded', 'last loaded'],
    kept.map((each) => [each.digest, each.name, each.version, each.firstLoadedAt, each.lastLoadedAt]),
  );
}

/** `given` is a digest or its start, with or without `sha256:`. */
export async function keptContract(contracts: KeptContracts, given: string): Promise<string> {
  const start = `sha256:${given
    .trim()
    .toLowerCase()
    .replace(/^sha256:/, '')}`;
  const [found, another] = (await contracts.list()).filter(({ digest }) => digest.startsWith(start));
  const canonical = found && !another ? await contracts.canonical(found.digest) : null;
  if (!found || canonical === null)
    throw new SetupError(
      `${another ? 'Several kept contracts have' : 'No kept contract has'} a digest that starts with ${printable(start)}. "countersign audit contracts" lists them.`,
    );
  if (digestOfCanonical(canonical) !== found.digest)
    throw new SetupError(`The kept text of ${found.digest} was altered: it does not match its digest.`);
  return canonical;
}

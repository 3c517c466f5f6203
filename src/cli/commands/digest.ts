import type { Command } from 'commander';
import { SetupError } from '../../common/setup-error.js';
import type { ArdOptions } from '../../contract/ard.js';
import { contractFlag, flag, jsonFlag } from '../options.js';

interface DigestFlags extends Partial<ArdOptions> {
  readonly contract: string;
  readonly canonical?: boolean;
  readonly ard?: boolean;
  readonly json?: boolean;
}

export function addDigestCommand(program: Command): void {
  program
    .command('digest')
    .description("print the contract's digest, which covers its semantic source")
    .addOption(contractFlag())
    .addOption(flag('--canonical', 'print the bytes that are hashed: the whole contract as one JSON file'))
    .addOption(flag('--ard', 'print an ARD catalog, for /.well-known/ai-catalog.json').conflicts('canonical'))
    .addOption(flag('--publisher-domain <domain>', 'with --ard: your domain'))
    .addOption(flag('--mcp-card-url <url>', "with --ard: where the MCP server's card is served"))
    .addOption(flag('--contract-url <url>', 'with --ard: where the canonical bytes are served'))
    .addOption(jsonFlag())
    .action(async (flags: DigestFlags) => {
      const { loadContract } = await import('../../contract/load.js');
      const { canonicalContract, digestContract } = await import('../../contract/digest.js');
      const contract = await loadContract(flags.contract);
      if (flags.canonical) {
        // With no final newline, the output hashes to the digest.
        process.stdout.write(await canonicalContract(contract));
      } else if (flags.ard) {
        const { ardCatalog, ardEntry } = await import('../../contract/ard.js');
        const options = ardOptions(flags);
        const catalog = ardCatalog({ displayName: options.publisherDomain }, [
          await ardEntry(contract, options),
        ]);
        console.log(JSON.stringify(catalog, null, 2));
      } else {
        const digest = await digestContract(contract);
        console.log(
          flags.json ? JSON.stringify({ name: contract.name, version: contract.version, digest }) : digest,
        );
      }
    });
}

function ardOptions({ publisherDomain, mcpCardUrl, contractUrl }: DigestFlags): ArdOptions {
  if (!publisherDomain || !mcpCardUrl || !contractUrl)
    throw new SetupError('--ard needs --publisher-domain, --mcp-card-url and --contract-url.');
  if (!URL.canParse(mcpCardUrl) || !URL.canParse(contractUrl))
    throw new SetupError(
      '--mcp-card-url and --contract-url must be whole URLs, such as https://example.com/contract.json.',
    );
  return { publisherDomain, mcpCardUrl, contractUrl };
}

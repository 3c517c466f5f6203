import type { Command } from 'commander';
import type { DemoFlags } from '../demo/run-demo.js';
import { flag } from '../options.js';

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('the whole story, with a scripted agent and a small built-in shop')
    .addOption(flag('--once', 'exit at the end, instead of keeping the inbox up'))
    .addOption(flag('--dir <folder>', 'where the shop is kept (default: a new temporary folder)'))
    .action(async (flags: DemoFlags) => (await import('../demo/run-demo.js')).runDemo(flags));
}

import type { Command } from 'commander';

export function addDocketCommand(_program: Command): void {}

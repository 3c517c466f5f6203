import type { Command } from 'commander';

export function addQueryCommand(_program: Command): void {}

import type { Command } from 'commander';

export function addInboxCommand(_program: Command): void {}

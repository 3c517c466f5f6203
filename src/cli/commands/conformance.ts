import type { Command } from 'commander';

export function addConformanceCommand(_program: Command): void {}

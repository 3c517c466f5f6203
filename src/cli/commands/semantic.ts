import type { Command } from 'commander';

export function addSemanticCommand(_program: Command): void {}

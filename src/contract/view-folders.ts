import { dirname, resolve } from 'node:path';
import type { Contract } from './contract.js';

/** `semantic.view_folders` as absolute paths. */
export const viewFoldersOf = ({ file, semantic }: Contract): string[] =>
  (semantic.view_folders ?? []).map((folder) => resolve(file === null ? '.' : dirname(file), folder));

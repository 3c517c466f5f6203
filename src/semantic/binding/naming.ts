import type { FoundDimension } from '../typed/dataset.js';
import type { BoundDataset } from './bound-dataset.js';
import type { BoundDimension } from './bound-dimension.js';

export interface Found extends FoundDimension {
  readonly dimension: BoundDimension;
}

/** One source's way of naming dimensions. */
export interface Naming {
  find(name: string, from: BoundDataset | null): Found[];
  list(from: BoundDataset): (Found & { readonly name: string })[];
}

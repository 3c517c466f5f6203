export type * from './expression-nodes.js';
export type * from './query-nodes.js';

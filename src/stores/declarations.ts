import type { Json } from '../common/json.js';

/** What each contract declares, as the last gateway to start with it said. The store never looks inside. */
export interface Declarations {
  publish(queue: string, terms: Json): Promise<void>;
  /** Null if no gateway has. */
  get(queue: string): Promise<Json>;
}

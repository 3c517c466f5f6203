import { messageOf } from '../common/setup-error.js';

/** The Docket's database failed or could not be reached. A later call connects afresh. */
export class StorageError extends Error {
  override name = 'StorageError';

  constructor(label: string, cause: unknown, consequence?: string) {
    const fault = `The Docket at ${label} is unavailable: ${messageOf(cause)}`;
    super(consequence ? `${consequence} ${fault}` : fault, { cause });
  }
}

/** A time that is waited for is kept with the time at which it was set, which shows when the clock has gone back. */
export const pausedReceivers = (): string => `
  ALTER TABLE countersign.outbox_receivers ADD COLUMN paused_at bigint NOT NULL DEFAULT 0;
  ALTER TABLE countersign.outbox_receivers ADD COLUMN paused_until bigint NOT NULL DEFAULT 0;
  ALTER TABLE countersign.outbox_receivers ADD COLUMN dropped integer NOT NULL DEFAULT 0;
  ALTER TABLE countersign.outbox ADD COLUMN due_set_at bigint NOT NULL DEFAULT 0;
  CREATE INDEX outbox_by_setting ON countersign.outbox (receiver, due_set_at) WHERE due_at IS NOT NULL;
  CREATE INDEX outbox_finished ON countersign.outbox (receiver, keep_until) WHERE due_at IS NULL;`;

import { errorType } from '../common/span.js';
import type { DocketEntry } from '../protocol/entry.js';
import { type NotificationBody, notificationOf } from '../protocol/notification.js';
import type { Awaitable, DeliveryPort, Recipient } from './ports.js';
import type { EntryView } from './requests.js';
import type { Call } from './wiring.js';

export function deliverCard(call: Call, { entry, card }: EntryView): Promise<void> {
  return deliver(call, entry, (port, to) => port.card?.(card, to));
}

export function notify(call: Call, entry: DocketEntry, body: NotificationBody): Promise<void> {
  return deliver(call, entry, (port, to) => port.notification?.(notificationOf(entry, body), to));
}

async function deliver(
  { wiring, emit }: Call,
  { tenantId, conversationId, channel, entryId }: DocketEntry,
  send: (port: DeliveryPort, to: Recipient) => Awaitable<void>,
): Promise<void> {
  try {
    if (wiring.delivery) await send(wiring.delivery, { tenantId, conversationId, channel });
  } catch (error) {
    emit('countersign.delivery.failed', { 'entry.id': entryId, 'error.type': errorType(error) });
  }
}

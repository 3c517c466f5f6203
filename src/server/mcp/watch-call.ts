import type { Offer } from '../../gateway/session.js';
import type { CallObserver } from '../../tools/tool.js';
import type { CallEnd, Exchange } from '../http/context.js';

/** Stands for any name that is not a tool's, since that is the caller's text. */
const NO_TOOL = 'unknown';

interface Asked {
  readonly name?: string | undefined;
  /** The client is answering the offer of the review page, for a call that has already ended. */
  readonly requestState?: unknown;
}

/** Tells the request's log what came of its call. The observer is for the MCP server that answers it. */
export function watchCall(c: Exchange, { tools }: Offer, asked: Asked, signal: AbortSignal): CallObserver {
  let end: (call: CallEnd | null) => void;
  c.set('call', new Promise((resolve) => (end = resolve)));

  // The response ended with no word from a tool.
  const { outgoing } = c.env;
  const onClose = (): void => {
    const tool = tools.find(({ name }) => name === asked.name)?.name ?? NO_TOOL;
    if (signal.aborted || !outgoing.writableFinished) end({ tool, outcome: 'error', code: 'cancelled' });
    else end(asked.requestState === undefined ? { tool, outcome: 'error', code: 'invalid-request' } : null);
  };
  if (outgoing.destroyed) onClose();
  else outgoing.once('close', onClose);

  return {
    record: (name, _input, { refusal }) =>
      end({
        tool: refusal?.code === 'unknown-tool' ? NO_TOOL : name,
        outcome: refusal?.kind ?? 'ok',
        code: refusal?.code,
      }),
  };
}

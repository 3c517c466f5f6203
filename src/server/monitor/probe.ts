const PATIENCE_MS = 2000;

/**
 * Asks something that may be down or silent, and gives null unless it answers in time. Those who ask while a
 * question is out share its answer, so a flood of requests is one question at a time.
 */
export function probe<Answer>(
  ask: (signal: AbortSignal) => Promise<Answer>,
  onFailure: (error: unknown) => void = () => {},
): () => Promise<Answer | null> {
  let asked: Promise<Answer | null> | null = null;
  async function askOnce(): Promise<Answer | null> {
    const giveUp = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`No answer came in ${PATIENCE_MS / 1000} s.`)), PATIENCE_MS);
    });
    try {
      return await Promise.race([ask(giveUp.signal), silence]);
    } catch (error) {
      giveUp.abort();
      onFailure(error);
      return null;
    } finally {
      clearTimeout(timer);
    }
  }
  return () => {
    asked ??= askOnce().finally(() => {
      asked = null;
    });
    return asked;
  };
}

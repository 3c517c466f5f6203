import { Reloader } from '../gateway/reloader.js';

/** From this call on, SIGHUP asks for a reload and no longer ends the process. */
export function reloadOnHangup(contractPath: string): Promise<Reloader> {
  const opening = Reloader.of(contractPath);
  process.on('SIGHUP', () => void opening.then((reloader) => reloader.ask()));
  return opening;
}

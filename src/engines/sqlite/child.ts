// The program that holds one SQLite connection. The driver cannot interrupt a query, so a query is
// stopped by killing this process.
import { answerCalls } from '../embedded/answer-calls.js';
import { sqliteError } from './errors.js';
import type { Calls, Opening } from './messages.js';
import { Session } from './session.js';

const opening: Opening = JSON.parse(process.argv[3] ?? '');
let session: Session | undefined;

answerCalls({
  answer: (name, request) => {
    session ??= new Session(opening);
    return session[name as keyof Calls](request as never);
  },
  errorOf: (error) => sqliteError(error, 'run'),
  onOrphaned: () => session?.close(),
});

import type { ReactNode } from 'react';
import type { StepView } from '../api/types.js';
import type { Review } from '../decide/use-review.js';
import { conditionInWords } from '../text/condition-words.js';
import { Text } from '../text/text.js';
import { counted, tableName, titleOf } from '../text/words.js';
import { Changes } from './changes.js';
import { DeletedRow } from './deleted-row.js';
import { RowsTable } from './set/rows-table.js';
import { Summary } from './set/summary.js';
import { StepSubject } from './subject.js';

/** All that the entry does, in the order in which it runs. */
export function Steps({ review }: { review: Review }): ReactNode {
  const { view } = review;
  const [first, second] = view.steps;
  // A host's own entry has no steps.
  if (!first) return <Changes review={review} step={view} />;
  if (!second) return <Step review={review} step={first} />;
  return (
    <>
      <section>
        <h3>{counted(view.steps.length, 'step')}: all of them happen, in this order, or none does</h3>
        <ol className="overview">
          {view.steps.map((step, index) => (
            <li key={step.name} className="subject">
              <span className="step-number">{index + 1}</span>
              <span>
                <StepSubject step={step} />
              </span>
            </li>
          ))}
        </ol>
      </section>
      {view.steps.map((step, index) => (
        <section key={step.name} className="step" aria-label={`Step ${index + 1}`}>
          <span className="step-number">{index + 1}</span>
          <header>
            <h3>
              <Text>{titleOf(step.name ?? '')}</Text>
            </h3>
            <p className="subject">
              <StepSubject step={step} />
            </p>
            {step.description && (
              <p className="muted">
                <Text>{step.description}</Text>
              </p>
            )}
          </header>
          <Step review={review} step={step} />
        </section>
      ))}
    </>
  );
}

function Step({ review, step }: { review: Review; step: StepView }): ReactNode {
  const { many, operation, onlyIf } = step;
  return (
    <>
      {operation === 'call' && (
        <p>
          The database runs its own procedure{' '}
          <strong>
            <Text>{tableName(step.table)}</Text>
          </strong>
          . What that changes is not shown here.
        </p>
      )}
      {many && <Summary view={review.view} step={step} many={many} />}
      {many && <RowsTable review={review} step={step} many={many} />}
      {!many && operation === 'delete' && <DeletedRow view={review.view} step={step} />}
      {!many && <Changes review={review} step={step} />}
      {onlyIf && (
        <p className="muted">
          It runs only if, for {many ? 'every' : 'this'} row,{' '}
          <Text>{conditionInWords(onlyIf) ?? `this holds: ${onlyIf}`}</Text>.
        </p>
      )}
    </>
  );
}

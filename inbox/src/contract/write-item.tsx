import type { ReactNode } from 'react';
import type { StepSummary, WriteSummary } from '../api/types.js';
import { Text } from '../text/text.js';
import { Line, Terms } from './terms.js';

export function WriteItem({ item }: { item: WriteSummary }): ReactNode {
  const { description, steps, proposers, terms } = item;
  return (
    <>
      <Line of={[description]} />
      {steps.length > 1 && <Line of={['Its steps run in this order: all of them, or none.']} />}
      {steps.map((step, place) => (
        <Step key={step.name} step={step} number={place + 1} />
      ))}
      <h4>Who may propose it</h4>
      <Terms of={proposers} />
      <h4>How it is decided</h4>
      <Terms of={terms} />
    </>
  );
}

function Step({ step, number }: { step: StepSummary; number: number }): ReactNode {
  const { name, description, terms, onlyIf, fields } = step;
  return (
    <>
      <h4>
        <Text>{name === null ? 'What it does' : `Step ${number}: ${name}`}</Text>
      </h4>
      <Line of={[description, ...terms]} />
      {onlyIf && (
        <p>
          Only if the row meets this, when it is proposed and when it runs:{' '}
          <code>
            <Text>{onlyIf}</Text>
          </code>
        </p>
      )}
      <Terms of={fields} />
    </>
  );
}

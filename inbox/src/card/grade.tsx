import { Check, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FieldView } from '../api/types.js';
import { Text } from '../text/text.js';

export function Grade({ field, isExplained }: { field: FieldView; isExplained: boolean }): ReactNode {
  return (
    <>
      <span className="graded" data-tone={field.vouchedFor ? 'good' : 'caution'}>
        {field.vouchedFor ? <Check /> : <TriangleAlert />}
        {field.gradeLabel}
        {field.citations.map((index) => (
          <span key={index} className="citation-number" title={`Evidence ${index + 1}, below`}>
            {index + 1}
          </span>
        ))}
      </span>
      {isExplained && (
        <small>
          <Text>{field.explanation}</Text>
        </small>
      )}
    </>
  );
}

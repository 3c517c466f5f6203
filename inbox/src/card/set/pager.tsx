import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { PAGE_SIZE } from '../../api/rows.js';

export function Pager(props: { offset: number; total: number; onMove(offset: number): void }): ReactNode {
  const { offset, total, onMove } = props;
  const last = Math.floor((total - 1) / PAGE_SIZE) * PAGE_SIZE;
  const [from, to, all] = [offset + 1, Math.min(offset + PAGE_SIZE, total), total].map((each) =>
    each.toLocaleString('en'),
  );
  const move = (label: string, Icon: LucideIcon, target: number): ReactNode => (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      aria-disabled={target === offset}
      onClick={() => onMove(target)}
    >
      <Icon />
    </button>
  );
  return (
    <div className="pager">
      <span role="status">{`${from} to ${to} of ${all}`}</span>
      {move('First rows', ChevronFirst, 0)}
      {move('Previous rows', ChevronLeft, Math.max(0, offset - PAGE_SIZE))}
      {move('Next rows', ChevronRight, Math.min(last, offset + PAGE_SIZE))}
      {move('Last rows', ChevronLast, last)}
    </div>
  );
}

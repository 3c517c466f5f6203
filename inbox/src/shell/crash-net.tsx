import { Bug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Empty } from '../ui/states.js';

/** Without it, a fault in drawing one view would leave the whole page blank. */
export class CrashNet extends Component<{ children: ReactNode }, { hasCrashed: boolean }> {
  override state = { hasCrashed: false };

  static getDerivedStateFromError(): { hasCrashed: boolean } {
    return { hasCrashed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasCrashed) return this.props.children;
    return (
      <Empty icon={Bug} title="This view could not be drawn">
        <p>Reload the page. If that does not help, use “countersign docket” in a terminal.</p>
      </Empty>
    );
  }
}

import '@fontsource-variable/inter/wght.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/list.css';
import './styles/value-lines.css';
import './styles/together.css';
import './styles/card.css';
import './styles/set.css';
import './styles/pages.css';
import './styles/summary.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/query-client.js';
import { followOtherTabs } from './api/session.js';
import { resumeFollowing } from './notices/followed.js';
import { App } from './shell/app.js';
import { applyChosenTheme } from './shell/theme.js';
import { watchPointer } from './ui/pointer.js';
import { ignoreStrayTyping } from './ui/shortcuts.js';
import { watchScene } from './ui/steady.js';

applyChosenTheme();
followOtherTabs();
resumeFollowing();
ignoreStrayTyping();
watchPointer();
watchScene();

const root = document.getElementById('root');
if (root)
  createRoot(root).render(
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>,
  );

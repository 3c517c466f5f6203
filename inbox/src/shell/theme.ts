const THEME_KEY = 'countersign.theme';

export function applyChosenTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(THEME_KEY) ?? 'system';
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  if (localStorage.getItem(THEME_KEY) === opposite) localStorage.removeItem(THEME_KEY);
  else localStorage.setItem(THEME_KEY, opposite);
  applyChosenTheme();
}

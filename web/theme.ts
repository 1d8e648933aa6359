const root = document.documentElement
const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

/** Applies the choice made earlier in this tab. Without one the page follows the system. */
export function restoreTheme(): void {
  root.dataset.theme = sessionStorage.getItem('theme') ?? ''
}

export function switchTheme(): void {
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : systemIsDark.matches
  sessionStorage.setItem('theme', isDark ? 'light' : 'dark')
  restoreTheme()
  dispatchEvent(new Event('themechange'))
}

/** For what is drawn on a canvas, which style sheets do not reach. */
export function onThemeChange(listener: () => void, signal: AbortSignal): void {
  addEventListener('themechange', listener, { signal })
  systemIsDark.addEventListener('change', listener, { signal })
}

/** Returns the present value of one of the style sheet's colours. */
export function colour(name: string): string {
  const probe = document.body.appendChild(document.createElement('i'))
  probe.style.color = `var(--${name})`
  const { color } = getComputedStyle(probe)
  probe.remove()
  return color
}

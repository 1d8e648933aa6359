const ring = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`

/** Strokes on a 16 by 16 grid. */
const PATHS = {
  search: `${ring(7, 7, 4.5)}M10.5 10.5 14 14`,
  now: 'M1.5 8.5h3l2-5.5 3 10 2-4.5h3',
  facts: 'M8 1.8 14.2 8 8 14.2 1.8 8z',
  sessions: 'M1.5 2.5h9.5v6.5H6l-2.5 2.25V9h-2zM13 6h1.5v6h-1.75v2L10.5 12H7',
  map: `${ring(3.5, 11.5, 2)}${ring(8, 3.5, 2)}${ring(12.5, 11.5, 2)}M4.5 9.7 7 5.3M11.5 9.7 9 5.3M5.5 11.5h5`,
  sharing: `${ring(6, 5, 2.5)}M1.5 13.5a4.5 4 0 0 1 9 0M10.5 2.7a2.5 2.5 0 0 1 0 4.6M12.3 10a4 4 0 0 1 2.2 3.5`,
  team: `${ring(8, 5.5, 2.25)}M4 13.5a4 3.6 0 0 1 8 0M3.6 4.3a1.7 1.7 0 0 0 0 3.4M12.4 4.3a1.7 1.7 0 0 1 0 3.4M1 12a3 3 0 0 1 1.7-2.4M15 12a3 3 0 0 0-1.7-2.4`,
  commit: `${ring(8, 8, 2.75)}M1.5 8h3.75M10.75 8h3.75`,
  session: 'M2.5 3h11v8H8l-3 2.75V11H2.5z',
  file: 'M3.5 2h5.5l3.5 3.5V14h-9zM9 2v3.5h3.5',
  symbol: 'M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5',
  fact: 'M8 2.5 13.5 8 8 13.5 2.5 8z',
  folder: 'M2 3.5h4l1.5 2H14V13H2z',
  lock: 'M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  close: 'M4 4l8 8M12 4l-8 8',
  back: 'M13 8H3M7 4 3 8l4 4',
  check: 'M3 8.5 6.5 12 13 4.5',
  out: 'M5 11l6-6M6 5h5v5',
  alert: 'M8 2.2 14.5 13.5h-13zM8 6.5v3.2M8 11.6v.1',
  theme: `${ring(8, 8, 5.75)}M8 2.25v11.5M8 5.5l2.4-2.4M8 9l4.6-4.4M8 12.5l5.6-5.3`,
  keys: 'M1.5 4h13v8h-13zM4.5 6.8h.1M8 6.8h.1M11.5 6.8h.1M5 9.5h6',
} as const

export type IconName = keyof typeof PATHS

const SVG = 'http://www.w3.org/2000/svg'

/** Returns an icon in the colour of its text. It is decoration: a label must say the same. */
export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS(SVG, 'svg')
  svg.setAttribute('viewBox', '0 0 16 16')
  svg.setAttribute('aria-hidden', 'true')
  svg.classList.add('icon', `icon-${name}`)
  svg.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', PATHS[name])
  return svg
}

/** Our own line drawings, on a 16-unit grid. They hint at a toolchain and say nothing about origin. */
import { h } from '../kit/dsh.js'

/** @param {number} x @param {number} y @param {number} r */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`

/** Each is a path, and the tone that ports.css gives it. @type {Record<string, [string, string?]>} */
const DRAWINGS = {
  ports: ['M5.5 1.5v3M10.5 1.5v3M3 4.5h10V7A5 5 0 0 1 3 7zM8 12v2.5'],
  node: ['M8 1.5l5.6 3.25v6.5L8 14.5l-5.6-3.25v-6.5zM6 10.5v-5l4 5v-5', 'green'],
  vite: ['M9.2 1.5 3.5 9h4l-.7 5.5L12.5 7h-4z', 'amber'],
  next: [`${ring(8, 8, 6.3)}M5.8 10.8V5.2l6 7.6M10.3 5.2v3`],
  bun: [
    'M8 2.8C5.5 4.5 1.7 5.5 1.7 9c0 2.8 2.8 4.3 6.3 4.3s6.3-1.5 6.3-4.3c0-3.5-3.8-4.5-6.3-6.2zM5.8 8.2v.4M10.2 8.2v.4M7 10.4q1 .9 2 0',
    'amber',
  ],
  deno: [`${ring(8, 8, 6.3)}M5 13.5 5.5 7c.3-3 6-3 6 0 0 1.5-2 1.8-3.3 1.5l.3 5.7M8.2 6.4v.1`],
  python: [
    'M8 4.5H4A2.5 2.5 0 0 0 1.5 7v2A2.5 2.5 0 0 0 4 11.5h.8V9.8c0-1 .8-1.8 1.8-1.8h2.8c1 0 1.8-.8 1.8-1.8V3.5c0-2.6-6.4-2.6-6.4 0v1M8 11.5h4A2.5 2.5 0 0 0 14.5 9V7A2.5 2.5 0 0 0 12 4.5h-.8M11.2 11.5v1c0 2.6-6.4 2.6-6.4 0v-1',
    'blue',
  ],
  java: [
    'M3 7h8v3.5a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3zM11 8h1a1.7 1.7 0 0 1 0 3.4h-1.2M5.5 2c-1 1.2 1 1.6 0 3M8.5 2c-1 1.2 1 1.6 0 3',
    'red',
  ],
  ruby: ['M4.5 2.5h7l3 4L8 14 1.5 6.5zM1.5 6.5h13M5.5 6.5 8 14l2.5-7.5L8 2.5z', 'red'],
  php: ['M5 4.5 1.5 8 5 11.5M8 6a2.2 2.2 0 1 1 3.3 1.9c-.7.4-1.1.8-1.1 1.6M10.2 11.9v.1', 'blue'],
  dotnet: ['M6.5 2.5l-1.5 11M11 2.5l-1.5 11M3 6h10.5M2.5 10H13', 'blue'],
  go: ['M13.4 5.4A4.2 4.2 0 1 0 14.3 8H10M1.5 6h2.5M1 8h2.5M2 10h2', 'blue'],
  rust: [
    `${ring(8, 8, 4.6)}${ring(8, 8, 1.7)}M8 1.5v1.9M8 12.6v1.9M1.5 8h1.9M12.6 8h1.9M3.4 3.4l1.3 1.3M11.3 11.3l1.3 1.3M3.4 12.6l1.3-1.3M11.3 4.7l1.3-1.3`,
    'amber',
  ],
  database: ['M2.5 4c0-3 11-3 11 0s-11 3-11 0v8c0 3 11 3 11 0V4M2.5 8c0 3 11 3 11 0', 'blue'],
  server: ['M2 2.5h12V7H2zM2 9h12v4.5H2zM4.5 4.75h.5M4.5 11.25h.5', 'green'],
  container: ['M8 1.5l6 3v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7', 'blue'],
  dsh: ['M2 3h12v8.5H7.5L4.5 14v-2.5H2zM5 5.5l2 1.75L5 9M8.5 9H11', 'blue'],
  '': ['M2 3h12v10H2zM2 6h12M4 4.5h.1'],
}

/** @param {{name: string, size?: number}} props */
export function Drawing({ name, size = 16 }) {
  const [d] = DRAWINGS[name] ?? DRAWINGS['']
  return h(
    'svg',
    { className: 'reins-ports-drawing', width: size, height: size, viewBox: '0 0 16 16', 'aria-hidden': true },
    h('path', { d }),
  )
}

/** @param {{name: string}} props */
export const Toolchain = ({ name }) =>
  h(
    'span',
    { className: 'reins-ports-toolchain', 'data-tone': DRAWINGS[name]?.[1], title: name || undefined },
    h(Drawing, { name, size: 18 }),
  )

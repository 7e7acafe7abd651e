import { html } from 'hono/html';
import type { Figures } from '../../balance/figures.js';
import type { Html } from '../../web/markup.js';
import type { View } from '../context.js';

const [WIDTH, TOP, BASE, HEIGHT] = [600, 16, 112, 130];
const STACKING_ORDER = ['finished', 'open', 'failed'] as const;
// Each part of a bar has a minimum height, so that one failure among thousands of items is still visible.
const LEAST_HEIGHT = 2;

export type Day = Figures & { day: string };

/** A bar chart with one bar for each day: the items received on that day, stacked by their present outcome. */
export function chart({ t, term, number, language }: View, days: Day[]): Html {
  const most = Math.max(...days.map(({ received }) => received), 1);
  const step = WIDTH / days.length;
  const label = (day: string): string =>
    new Date(day).toLocaleDateString(language === 'de' ? 'de' : 'en-GB', {
      day: 'numeric',
      month: 'short',
      timeZone: 'UTC',
    });
  const bars = days.map((figures, index) => {
    let y = BASE;
    const parts = STACKING_ORDER.filter((outcome) => figures[outcome] > 0).map((outcome) => {
      const height = Math.max(Math.round((figures[outcome] / most) * (BASE - TOP)), LEAST_HEIGHT);
      y -= height;
      return html`<rect class="${outcome}" x="${index * step + 2}" y="${y}" width="${step - 4}" height="${height}"/>`;
    });
    const tooltip = STACKING_ORDER.map((outcome) => `${number(figures[outcome])} ${term(outcome)}`).join(
      ', ',
    );
    const hasLabel = (days.length - 1 - index) % 7 === 0;
    return html`<g><title>${label(figures.day)}: ${tooltip}</title>${parts}</g>
      ${hasLabel && html`<text x="${(index + 1) * step - 2}" y="${HEIGHT - 3}" text-anchor="end">${label(figures.day)}</text>`}`;
  });
  const total = number(days.reduce((sum, { received }) => sum + received, 0));
  return html`<svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img"
    aria-label="${t(`Received in the last 30 days: ${total}`, `Eingegangen in den letzten 30 Tagen: ${total}`)}">
    <line x1="0" x2="${WIDTH}" y1="${TOP}" y2="${TOP}"/><line x1="0" x2="${WIDTH}" y1="${BASE}" y2="${BASE}"/>
    <text x="0" y="${TOP - 4}">${number(most)} ${t('a day', 'am Tag')}</text>${bars}
  </svg>`;
}

import { html } from 'hono/html';
import { type Balance, daysUpTo, totalsOf } from '../../balance/balance.js';
import { type Figures, NO_FIGURES } from '../../balance/figures.js';
import type { TimelineEntry } from '../../ledger/items.js';
import type { ExchangeClient } from '../../operations/client.js';
import { dayText } from '../../operations/explanation.js';
import { listTitle, mainFigures, type Status } from '../../operations/status.js';
import { capitalised } from '../../operations/terms.js';
import { banner, type Content, type Html, link, type Tone, table } from '../../web/markup.js';
import type { View } from '../context.js';
import { chart, type Day } from './chart.js';
import { consolePage } from './frame.js';
import { itemListLinks, itemListPath } from './item-lists.js';
import { missingItemBanner } from './parts.js';
import { pauseForms } from './pause-forms.js';
import { timelineTable } from './timeline.js';

const FIGURES = ['received', 'finished', 'open', 'failed'] as const;

function daysOf({ declaration, config, now }: ExchangeClient, balance: Balance | undefined): Day[] {
  return daysUpTo(now(), config.timeZone).map((day) => ({
    day,
    ...(balance?.days[day]?.[declaration.mainKind] ?? NO_FIGURES),
  }));
}

function attentionTiles(view: View, { client, balance, lists, deadLetters, pauses, silent }: Status): Html[] {
  const { t, pick, term, number } = view;
  const { exchange } = client;
  const tile = (tone: Tone, path: string, count: number, what: string, more = ''): Html[] =>
    count > 0
      ? [
          html`<li><a class="${tone}" href="${path}"><b>${number(count)}${more}</b><span>${what}</span><small>${capitalised(term(exchange))}</small></a></li>`,
        ]
      : [];
  const paused = pauses.map(({ partner }) => partner ?? t('everything', 'alles'));
  const own = `/exchanges/${exchange}`;
  const dead = deadLetters.reduce((sum, { count }) => sum + count, 0);
  return [
    ...tile('bad', own, balance?.amiss.length ?? 0, t('Missing from the balance', 'Fehlt in der Bilanz')),
    ...tile('bad', '/dead-letters', dead, t('Dead letters', 'Tote Nachrichten')),
    ...lists.flatMap(({ list, ids, isCut }) => {
      const [path, title] = [`/lists/${exchange}/${list}`, pick(listTitle(client, list))];
      return tile(list === 'failing' ? 'bad' : 'warn', path, ids.length, title, isCut ? '+' : '');
    }),
    ...tile('warn', own, silent.length, t('Partners gone silent', 'Verstummte Partner')),
    ...tile('plain', own, pauses.length, `${t('Paused', 'Pausiert')}: ${paused.join(', ')}`),
  ];
}

type Filter = Omit<Parameters<typeof itemListPath>[0], 'list'>;

/** A figure that leads to the items that it counts. */
function figureLink({ number, term }: View, figures: Figures, name: keyof Figures, filter: Filter): Content {
  const count = number(figures[name]);
  const text = html`${count}<span class="unseen"> ${term(name)}</span>`;
  return figures[name] > 0 ? link(itemListPath({ list: name, ...filter }), text) : count;
}

function figuresWithChart(view: View, { client, balance }: Status): Html {
  const figures = mainFigures(client, balance);
  const filter = { exchange: client.exchange, kind: client.declaration.mainKind };
  return html`<dl class="figures">${FIGURES.map(
    (name) =>
      html`<div class="${name}"><dt>${view.term(name)}</dt><dd>${figureLink(view, figures, name, filter)}</dd></div>`,
  )}</dl>${chart(view, daysOf(client, balance))}`;
}

function countedAt({ t, time }: View, balance: Balance | undefined): string {
  return balance
    ? `${t('counted', 'gezählt')} ${time(balance.at)}`
    : t('not counted yet', 'noch nicht gezählt');
}

export function overviewPage(view: View, all: Status[]): Html {
  const { t, term } = view;
  const needs = all.flatMap((status) => attentionTiles(view, status));
  const cards = all.map(
    (status) => html`<section class="card"><div class="head">
      <h3>${link(`/exchanges/${status.client.exchange}`, capitalised(term(status.client.exchange)))}</h3>
      <small>${countedAt(view, status.balance)}</small></div>${figuresWithChart(view, status)}</section>`,
  );
  return consolePage(view, t('Overview', 'Übersicht'), [
    html`<h2>${t('Needs a person now', 'Braucht jetzt einen Menschen')}</h2>`,
    needs.length > 0 ? html`<ul class="needs">${needs}</ul>` : banner('good', t('Nothing.', 'Nichts.')),
    itemListLinks(view),
    html`<div class="head"><h2>${t('All that has come in, and the last 30 days', 'Alles Eingegangene und die letzten 30 Tage')}</h2>
      ${
        view.clients.some((client) => view.hasRole('operator', client)) &&
        html`<form method="post" action="/balance"><button class="quiet">${t('Count now', 'Jetzt zählen')}</button></form>`
      }</div>
    <div class="grid">${cards}</div>`,
  ]);
}

type FiguresRow = [name: string, figures: Figures, filter: Filter];

function figuresTable(view: View, caption: string, first: string, rows: FiguresRow[]): Html {
  const { term } = view;
  return table(
    caption,
    [{ label: first }, ...FIGURES.map((name) => ({ label: capitalised(term(name)), isNumber: true }))],
    rows.map(([name, figures, filter]) => [
      name,
      ...FIGURES.map((one) => figureLink(view, figures, one, filter)),
    ]),
  );
}

export function exchangePage(view: View, status: Status, timeline: TimelineEntry[]): Html {
  const { t, term, time } = view;
  const { client, balance, silent } = status;
  const { exchange, declaration } = client;
  const totals = Object.entries(balance ? totalsOf(balance) : {}).sort();
  const byKind = totals.map(([kind, figures]): FiguresRow => [term(kind), figures, { exchange, kind }]);
  const byDay = daysOf(client, balance).map(
    (one): FiguresRow => [
      view.pick(dayText(one.day)),
      one,
      { exchange, kind: declaration.mainKind, day: one.day },
    ],
  );
  const alerts: Content[] = [
    balance?.amiss.map(
      ({ id, lacks }) =>
        ({
          item: missingItemBanner(view, id),
          receipt: banner('bad', t(`${id} has lost its receipt.`, `Zu ${id} fehlt der Eingangsbeleg.`)),
          timeline: banner(
            'bad',
            t(
              `The timeline of ${id} was changed after its seal.`,
              `Der Verlauf von ${id} wurde nach seinem Siegel verändert.`,
            ),
          ),
          seal: banner(
            'bad',
            t(`${id} is gone, or was changed.`, `Das Siegel ${id} fehlt oder wurde verändert.`),
          ),
        })[lacks],
    ),
    silent.map((partner) => {
      const last = time(balance?.lastHeard[partner] ?? '');
      return banner(
        'warn',
        t(`${partner} has sent nothing since ${last}.`, `${partner} hat seit ${last} nichts gesendet.`),
      );
    }),
  ];
  return consolePage(view, capitalised(term(client.exchange)), [
    alerts,
    html`<div class="grid"><div class="card">${figuresWithChart(view, status)}
      <details><summary>${t('As a table', 'Als Tabelle')}</summary>
      ${figuresTable(view, t('The last 30 days', 'Die letzten 30 Tage'), t('Day', 'Tag'), byDay.reverse())}</details></div>
      ${figuresTable(view, `${t('Balance', 'Bilanz')}, ${countedAt(view, balance)}`, t('Kind', 'Art'), byKind)}
    </div><div class="grid alone">${pauseForms(view, status)}</div>`,
    timeline.length > 0 && timelineTable(view, client, timeline),
  ]);
}

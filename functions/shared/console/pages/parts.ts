import { html } from 'hono/html';
import { listOf } from '../../ledger/index-attributes.js';
import type { Item } from '../../ledger/items.js';
import { splitAtIds } from '../../ledger/mentions.js';
import type { ExchangeClient } from '../../operations/client.js';
import { dayText, shownFields, shownState } from '../../operations/explanation.js';
import { capitalised } from '../../operations/terms.js';
import { printable } from '../../text.js';
import { localDay } from '../../time.js';
import { badge, banner, type Content, type Html, link, type Tone, table } from '../../web/markup.js';
import { itemPath, type View } from '../context.js';

export const columnsOf = (...labels: string[]) => labels.map((label) => ({ label }));

export function itemLink({ exchange }: ExchangeClient, id: string): Html {
  return html`<a class="id" href="${itemPath(exchange, id)}">${id}</a>`;
}

/** A text from the ledger, in which the IDs of `known` items are links. */
export function withItemLinks(client: ExchangeClient, text: string, known: Item[]): Content {
  return splitAtIds(printable(text)).map((piece) =>
    known.some(({ id }) => id === piece) ? itemLink(client, piece) : piece,
  );
}

export function missingItemBanner({ t }: View, id: string): Html {
  const text = t(
    `${id} came in, but is gone from the ledger.`,
    `${id} ist eingegangen, fehlt aber im Register.`,
  );
  return banner('bad', text);
}

const TONES: Record<string, Tone> = { finished: 'good', failed: 'bad' };

export function stateBadge({ term, clients }: View, item: Item): Html {
  const client = clients.find(({ kinds }) => kinds.some(({ name }) => name === item.kind));
  const state = client ? shownState(client, item) : item.state;
  return badge(listOf(item) ? 'warn' : (TONES[item.outcome ?? ''] ?? 'plain'), term(state));
}

const DETAILS_IN_A_ROW = 4;

/** Each row leads with whom the item is about, where it has a recipient. */
export function itemTable(
  view: View,
  client: ExchangeClient,
  caption: string,
  items: Item[],
  actions?: (item: Item) => Content,
): Html {
  const { t, term, pick, config } = view;
  const rows = items.map((item) => {
    const { recipient, ...fields } = Object.fromEntries(shownFields(client, item, view.word));
    const details = Object.entries(fields).slice(0, DETAILS_IN_A_ROW);
    const day = item.receivedAt && pick(dayText(localDay(new Date(item.receivedAt), config.timeZone)));
    return [
      html`${recipient && html`<b>${printable(recipient)}</b><br>`}<small>${capitalised(term(item.kind))}</small> ${itemLink(client, item.id)}`,
      html`<span class="nowrap">${day}</span>`,
      stateBadge(view, item),
      details.map(([name, value]) => html`<small>${term(name)}</small> ${printable(value)} &ensp;`),
      ...(actions ? [actions(item)] : []),
    ];
  });
  const labels = [
    t('Item', 'Vorgang'),
    t('Came in', 'Eingang'),
    t('State', 'Stand'),
    t('Details', 'Näheres'),
  ];
  return table(caption, columnsOf(...labels, ...(actions ? [t('Actions', 'Aktionen')] : [])), rows);
}

/** The link to the following page, whose query parameters are `next`. Renders nothing if there is no such page. */
export function nextPage({ t, here }: View, next: Record<string, string> | undefined | false | ''): Content {
  return next && html`<p>${link(here(next), t('Next page', 'Nächste Seite'))}</p>`;
}

import { html } from 'hono/html';
import { needsSecondPerson } from '../../shared/approvals/ask.js';
import { itemPath, type View } from '../../shared/console/context.js';
import { actionForm } from '../../shared/console/pages/action-form.js';
import { itemLink, stateBadge } from '../../shared/console/pages/parts.js';
import type { ExchangeClient } from '../../shared/operations/client.js';
import { capitalised } from '../../shared/operations/terms.js';
import { printable } from '../../shared/text.js';
import { reportedTime } from '../../shared/time.js';
import { banner, type Content, facts, type Html } from '../../shared/web/markup.js';
import { addressInOneLine } from '../formats/address.js';
import { IRREVERSIBLE, type Letter, type Proof } from '../model.js';
import { servedOn } from '../rules/day-of-service.js';
import { letterForms } from './recall-forms.js';

const joined = (parts: (string | undefined)[], by = ' '): string =>
  printable(
    parts
      .map((part) => part?.trim())
      .filter(Boolean)
      .join(by),
  );

export function letterPanel(view: View, client: ExchangeClient, letter: Letter): Content {
  return [
    facts({ [view.t('Document', 'Dokumentart')]: printable(letter.data.fields.docArt) }),
    letterForms(view, client, letter),
  ];
}

/** A proof's panel in the console: its scan, what the carrier read from it, and the letters that it may belong to. */
export function proofPanel(
  view: View,
  client: ExchangeClient,
  proof: Proof,
  near: Letter[],
  pages: number,
): Html {
  const { t, term } = view;
  const { scan } = proof.data;
  const path = itemPath(client.exchange, proof.id);
  const pictures = Array.from({ length: pages }, (_, index) => {
    const address = `${path}/scan/${index + 1}`;
    return html`<a href="${address}"><img src="${address}" alt="${t('The scan, page', 'Der Scan, Seite')} ${index + 1}"></a>`;
  });
  const name = joined([scan.Name1, scan.Name2, scan.Name3, scan.Name4]);
  const town = joined([scan.PLZAdres, scan.OrtAdres]);
  const day = servedOn(scan);
  const served = day ? reportedTime(day, 'UTC', view.language) : joined([scan.DatumZustRS]);
  const read = facts({
    [capitalised(term('docAz'))]: joined([scan.GeschaeftsNr]),
    'Dok-ID': joined([scan.Kennz]),
    Barcode: joined([scan.TTBarcode]),
    [t('Day of service', 'Tag der Zustellung')]: served,
    [t('Recipient', 'Empfänger')]: joined([name, scan.StrasseHNrAdres, town], ', '),
  });
  return html`<div class="grid">
    <div class="scan">${pages > 0 ? pictures : banner('plain', t('The scan is deleted, or cannot be shown.', 'Der Scan ist gelöscht oder nicht darstellbar.'))}</div>
    <div><h2>${t('As the carrier read it', 'Wie der Zusteller sie gelesen hat')}</h2>${read}
      ${proof.state === 'unmatched' && assignForm(view, client, proof, near)}
      ${proof.data.doubt && dayForm(view, client, path)}</div></div>`;
}

function dayForm(view: View, client: ExchangeClient, path: string): Content {
  const { t } = view;
  return actionForm(view, client, {
    id: 'correct-day',
    path: `${path}/correct-day`,
    button: t('Correct the day', 'Zustelltag berichtigen'),
    plan: t(
      'The day that the carrier has read cannot be right. The proof goes to the BfJ with the one that you read on the scan.',
      'Der Tag, den der Zusteller gelesen hat, kann nicht stimmen. Die PZU geht mit dem Tag an das BfJ, den Sie auf dem Scan lesen.',
    ),
    fields: (fields) =>
      fields.text({
        name: 'day',
        label: t('Day of service', 'Tag der Zustellung'),
        help: t(
          'Such as 2027-01-14, or "none" if it cannot be read',
          'Etwa 14.01.2027, oder „keiner“, wenn er nicht lesbar ist',
        ),
        isRequired: true,
      }),
  });
}

function assignForm(view: View, client: ExchangeClient, proof: Proof, near: Letter[]): Content {
  const { t } = view;
  const candidates = near.map((letter) => {
    const { docAz, docIdBfj, pzuBc } = letter.data.fields;
    const { how, phrase } = proof.data.near.find((one) => one.letter === letter.id) ?? {};
    const label = html`<b>${addressInOneLine(letter.data.fields)}</b><br>${joined([docAz, docIdBfj, pzuBc], ' · ')}<br>
        ${itemLink(client, letter.id)} ${stateBadge(view, letter)} <small>${view.word({ detail: how, phrase })}</small>`;
    return { value: letter.id, label };
  });
  // A radio button cannot be cleared, so one of them stands for no choice.
  const none = { value: '', label: t('None of these', 'Keiner davon') };
  return actionForm(view, client, {
    id: 'assign',
    path: `${itemPath(client.exchange, proof.id)}/assign`,
    button: t('Assign', 'Zuordnen'),
    plan: t(
      "The proof goes to the BfJ as this letter's in the next PZU package. That cannot be taken back.",
      'Die PZU geht im nächsten PZU-Paket als die dieses Briefs an das BfJ. Das lässt sich nicht zurücknehmen.',
    ),
    fields: (fields) => [
      near.length > 0 &&
        html`<fieldset><legend>${t('Letters that come close', 'Briefe, die infrage kommen')}</legend>
          ${[...candidates, none].map((one) => fields.choice({ type: 'radio', name: 'letter', ...one }))}</fieldset>`,
      fields.text({
        name: 'other',
        label: t('Another letter', 'Ein anderer Brief'),
        help: t(
          'Its file number, Dok-ID, barcode or ID.',
          'Sein Aktenzeichen, seine Dok-ID, sein Barcode oder seine ID.',
        ),
      }),
      fields.choice({
        type: 'checkbox',
        name: 'force',
        value: 'yes',
        label:
          t('Even if it has nothing in common with the scan', 'Auch wenn er mit dem Scan nichts gemein hat') +
          (needsSecondPerson(client, IRREVERSIBLE.forceAssignment)
            ? t(' (needs a second person)', ' (braucht eine zweite Person)')
            : ''),
      }),
    ],
  });
}

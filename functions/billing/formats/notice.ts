import { XMLBuilder } from 'fast-xml-parser';
import type { Message } from '../../shared/notices/notice.js';
import { escapeXml } from '../../shared/xml-escape.js';
import type { BillingConfig } from '../config/schema.js';
import type { Issue } from '../model.js';
import { prologue } from './bill-xml.js';
import { NOTICE_ROOT } from './dtd.js';
import { germanDay, germanTime } from './times.js';
import { urlsAt } from './urls.js';

export interface Announcement {
  id: string;
  /** 1 for the first notice, and one more for each reminder. */
  number: number;
  document: string;
  title: string;
  issue: Issue;
  keptUntil: Date;
}

export function noticeXml({ id, number, document, issue }: Announcement, base: string): Buffer {
  const urls = urlsAt(base);
  const notice = {
    transaktions_id: { '@_hinweisnummer': number, '#text': id },
    art: document,
    ausstellungszeitpunkt: { '@_zeitzone': 'UTC', '#text': germanTime(issue.at, 'UTC') },
    dateigroesse: { '@_einheit': 'bytes', '#text': issue.size },
    docurl: escapeXml(urls.document(id), 'latin1'),
    md5url: escapeXml(urls.checksum(id), 'latin1'),
  };
  const builder = new XMLBuilder({ format: true, ignoreAttributes: false, processEntities: false });
  const text = prologue(NOTICE_ROOT, urls.dtdFolder) + builder.build({ [NOTICE_ROOT]: notice });
  return Buffer.from(text, 'latin1');
}

/** The Vorschreibungshinweis: once for people, and once for programs. */
export function noticeMail(
  announcement: Announcement,
  issuer: BillingConfig['issuer'],
  base: string,
): Omit<Message, 'id'> {
  const { id, number, document, title, issue, keptUntil } = announcement;
  const urls = urlsAt(base);
  const opening =
    number === 1
      ? 'für Sie liegt eine neue Vorschreibung zur Abholung bereit.'
      : 'Sie haben diese Vorschreibung noch nicht abgeholt.';
  return {
    subject: `${number === 1 ? '' : 'Erinnerung: '}Vorschreibungshinweis ${title}, ${id}`,
    text: `Guten Tag,

${opening}

Art: ${title} (${document})
Transaktionskennung: ${id}
Hinweisnummer: ${number}
Ausgestellt: ${germanTime(issue.at, 'UTC')} UTC
Größe: ${issue.size} Bytes
Abholbar bis mindestens: ${germanDay(keptUntil, 'UTC')}

Im Portal lesen und abholen:
${urls.bill(id)}

Nur für Ihre Software, mit Benutzername und Passwort (HTTP Basic):
${urls.document(id)}

MD5-Prüfsumme, ebenso:
${urls.checksum(id)}

Die Beilage enthält diese Angaben für Ihre Software. Bitte nennen Sie bei Rückfragen die Transaktionskennung.

${issuer.name}
${issuer.contact}
`,
    attachment: {
      name: `${NOTICE_ROOT}.xml`,
      contentType: 'text/xml; charset=ISO-8859-1',
      base64: noticeXml(announcement, base).toString('base64'),
    },
  };
}

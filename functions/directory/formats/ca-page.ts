import { sha256 } from '../../shared/digest.js';
import { escapeXml } from '../../shared/xml-escape.js';
import type { Entry } from './attributes.js';
import { readCertificate } from './certificate.js';
import { REVOCATION_LISTS, readCrl } from './crl.js';

const shown = (time: Date | undefined): string => time?.toJSON()?.replace(/T(.{8}).*/, ' $1 UTC') ?? '–';

interface Download {
  name: string;
  content: Buffer;
  label: string;
  facts: Record<string, string>;
}

export function downloadsOf({ dn, attributes }: Entry): Download[] {
  // The names depend on the DN alone, so that a link to a CRL stays valid when a new one is issued.
  const stem = sha256(dn.key).slice(0, 16);
  const certificates = attributes.values('cACertificate').map((content): Download => {
    const facts = readCertificate(content);
    return {
      name: `${stem}-${sha256(content).slice(0, 16)}.cer`,
      content,
      label: 'Zertifikat',
      facts: {
        Inhaber: facts?.subject ?? '–',
        'SHA-256': facts?.fingerprint ?? '–',
        'Gültig ab': shown(facts?.validFrom),
        'Gültig bis': shown(facts?.validTo),
      },
    };
  });
  const lists = REVOCATION_LISTS.flatMap((attribute) =>
    attributes.values(attribute).map((content, index): Download => {
      const facts = readCrl(content);
      return {
        name: `${stem}-${attribute}-${index + 1}.crl`,
        content,
        label: `Sperrliste (${attribute})`,
        facts: { Ausgestellt: shown(facts?.thisUpdate), 'Nächste Ausgabe': shown(facts?.nextUpdate) },
      };
    }),
  );
  return [...certificates, ...lists];
}

export interface Section {
  /** The DN from the top down, so that sorting by it puts each CDP after its CA. */
  order: string;
  html: string;
}

export function sectionOf({ dn }: Entry, downloads: Download[]): Section {
  const parts = downloads.map(({ name, label, facts }) => {
    const rows = Object.entries(facts).map(
      ([term, value]) => `<dt>${term}</dt><dd>${escapeXml(value, 'html')}</dd>`,
    );
    return `<h3><a href="${name}" download>${label}</a></h3>\n<dl>${rows.join('')}</dl>`;
  });
  return {
    order: dn.path.map(({ key }) => key).join('/'),
    html: `<section>\n<h2>${escapeXml(String(dn), 'html')}</h2>\n${parts.join('\n')}\n</section>`,
  };
}

export function caPage(site: string, sections: Section[]): Buffer {
  const sorted = sections.toSorted((a, b) => a.order.localeCompare(b.order));
  const title = `Zertifizierungsstellen: ${escapeXml(site, 'html')}`;
  const page = `<!doctype html>
<html lang="de">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
section { border-top: 1px solid #999 }
h2, h3 { font-size: 1.1rem }
dl { display: grid; grid-template-columns: 10rem 1fr }
dd { margin: 0 }
</style>
<h1>${title}</h1>
${sorted.map(({ html }) => html).join('\n') || '<p>Keine Einträge.</p>'}
</html>
`;
  return Buffer.from(page);
}

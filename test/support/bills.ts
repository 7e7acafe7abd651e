import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { billXml } from '../../functions/billing/formats/bill-xml.js';
import { checkedRows } from '../../functions/billing/rules/check-bill.js';
import { parseConfig } from '../../functions/exchanges.js';
import { fileWith, SAMPLES, streamOf } from './files.js';

export const [EXAMPLE] = parseConfig(readFileSync('poststelle.yaml', 'utf8'), 'poststelle.yaml');
export const [MU, WA] = EXAMPLE.billing.types;
export const FIELDS = MU.document.fields.map(({ name }) => name);

/** The spec's two records. */
export const ROWS = [
  '058336296;540001960;7, Kaiserstraße 256;15.4.2005;15500;725498708;0.00;25508.75;16309.09;1630.91;9612.50;0.00;0.00;53061.25;2;200401;200503;',
  '057609753;290007843;7, Kandlgasse 194;15.4.2005;30822;976542011;0.00;6608.75;16309.09;1630.91;0.00;0.00;0.00;24548.75;2;;;',
].map((row) => row.split(';'));

/** The first record, with some fields changed. */
export const row = (changes = {}) => FIELDS.map((name, index) => changes[name] ?? ROWS[0][index]);

export const tableText = (rows, header = FIELDS, delimiter = ';') =>
  [header, ...rows].map((cells) => `${cells.join(delimiter)}\n`).join('');
export const table = (...args) => Buffer.from(tableText(...args), 'latin1');

export async function converted(bytes, { type = MU, warnings = [], chunkSize = undefined } = {}) {
  const file = { name: '4711_a.csv', size: bytes.length, content: streamOf(bytes, chunkSize) };
  return buffer(billXml(type.document, { id: 'probe', dtdFolder: '' }, checkedRows(type, file, warnings)));
}

/** What the sender is told of a file that is refused. */
export const refusalOf = (bytes, options?) =>
  converted(bytes, options).then(
    () => [],
    (error) => error.describe(),
  );

/** The value of an XPath expression, as libxml2 reads the document. */
export const xpath = (xml, expression) =>
  String(execFileSync('xmllint', ['--nonet', '--xpath', `string(${expression})`, fileWith(xml)])).replace(
    /\n$/,
    '',
  );

/** What xmllint has against a document; nothing if it is valid. */
export function faultsAgainst(dtd, xml) {
  const { status, stderr } = spawnSync('xmllint', [
    '--nonet',
    '--noout',
    '--dtdvalid',
    fileWith(dtd),
    fileWith(xml),
  ]);
  return status === 0 ? '' : String(stderr);
}

const specFile = SAMPLES && join(SAMPLES, '../specs/billing.txt');
/** The spec is not part of the project. It is looked for beside the samples. */
export const SPEC = specFile && existsSync(specFile) ? readFileSync(specFile, 'utf8') : undefined;

export function printedDtd(root, last) {
  const start = SPEC.indexOf(`<!ELEMENT ${root} `);
  const end = `<!ELEMENT ${last} (#PCDATA)>`;
  return SPEC.slice(start, SPEC.indexOf(end, start) + end.length).replaceAll('```', '');
}

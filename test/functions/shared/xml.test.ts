import { expect, test } from 'vitest';
import { encodingOf, readXml, splitDeclaration } from '../../../functions/shared/xml.js';
import { escapeXml } from '../../../functions/shared/xml-escape.js';

test('text is read as it was written, whatever it looks like', () => {
  const texts = ['007', ' a ', '', 'true', '&amp;<b>"€🏠', '&'.repeat(50_000)];
  const xml = `<p:a xmlns:p="urn:p">${texts.map((text) => `<p:b>${escapeXml(text, 'latin1')}</p:b>`).join('')}</p:a>`;
  expect(readXml(xml).children).toMatchObject(texts.map((content) => ({ name: 'b', content })));
  expect(readXml('<a>1<![CDATA[&amp;<!DOCTYPE]]><b>2</b></a>', { allowDoctype: false }).content).toBe(
    '1&amp;<!DOCTYPE2',
  );
});

test('damage is refused with its line, and so are a DOCTYPE and too many levels', () => {
  expect(() => readXml('<a>\n<b>\n</a>')).toThrow(expect.objectContaining({ name: 'InputError', line: 3 }));
  expect(() => readXml('<!DOCTYPE a><a/>', { allowDoctype: false })).toThrow('DOCTYPE');
  expect(() => readXml('<a>'.repeat(300) + '</a>'.repeat(300))).toThrow('cannot be read');
  expect(readXml('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>').content).toBe('&e;');
});

test.each([
  ["<?xml version='1.0' encoding = 'ISO-8859-1'?><a/>", 'ISO-8859-1'],
  ['\n<?xml version="1.0"\nencoding="windows-1252" ?><a/>', 'windows-1252'],
  ['<?xml version="1.0" encoding="utf-16"?><a/>', 'utf-8'],
  ['<?xml version="1.0 encoding="x"?><a/>', 'utf-8'],
  ['<a/>', 'utf-8'],
])('%j is in %s', (text, encoding) => expect(encodingOf(Buffer.from(text))).toBe(encoding));

test('a stylesheet instruction is no declaration', () => {
  expect(splitDeclaration('<?xml-stylesheet href="a"?><a/>')[0]).toBe('');
});

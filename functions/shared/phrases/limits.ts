import { definePhrases } from './phrase.js';

export const LIMIT_WORDS = definePhrases('limit', {
  thingPastLimit: ['{what} is past the limit of {limit}', '{what} überschreitet die Grenze von {limit}'],
  limitStructure: [
    '8 MB for the unpacked object streams and forms of a PDF',
    '8 MB für die entpackten Objektströme und Formulare eines PDF',
  ],
  limitContent: [
    '100 MB for the unpacked page content of a PDF',
    '100 MB für den entpackten Seiteninhalt eines PDF',
  ],
  limitObjects: ['1,000,000 objects in a PDF', '1.000.000 Objekten in einem PDF'],
  it: ['it', 'es'],
});

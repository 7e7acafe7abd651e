import type * as z from 'zod';
import type { documentSchema } from './document.js';

const amount = (label: string, meaning: string) => ({ kind: 'amount', label, meaning }) as const;

const PARTS = {
  rueckstand: amount('Rückstand', 'Was aus früheren Vorschreibungen offen ist. Ein Guthaben ist negativ.'),
  faelligkeit_grundsteuer: amount('Grundsteuer', 'Die Grundsteuer, die zu diesem Termin fällig wird.'),
  faelligkeit_muell_netto: amount('Müllabfuhr netto', 'Die fällige Müllabfuhrabgabe ohne Umsatzsteuer.'),
  faelligkeit_muell_ust: amount('Müllabfuhr USt', 'Die Umsatzsteuer auf die fällige Müllabfuhrabgabe.'),
  vorzeitraum_grundsteuer: amount('Grundsteuer Vorzeitraum', 'Grundsteuer für frühere Zeiträume.'),
  vorzeitraum_muell_netto: amount(
    'Müllabfuhr Vorzeitraum netto',
    'Müllabfuhrabgabe für frühere Zeiträume, ohne Umsatzsteuer.',
  ),
  vorzeitraum_muell_ust: amount(
    'Müllabfuhr Vorzeitraum USt',
    'Die Umsatzsteuer auf die Müllabfuhrabgabe für frühere Zeiträume.',
  ),
};

/** The one document whose DTD the spec gives. It does not say what the fields mean, so the meanings are our reading. */
export const PROPERTY_TAX: z.input<typeof documentSchema> = {
  name: 'lastschriftanzeige_grundbesitzabgaben',
  title: 'Grundbesitzabgaben',
  fields: {
    interne_kontonummer: {
      kind: 'digits',
      padTo: 9,
      label: 'Abgabenkonto',
      meaning: 'Das Konto, unter dem die Abgaben der Liegenschaft geführt werden.',
    },
    kg_ez: {
      kind: 'digits',
      padTo: 9,
      label: 'KG/EZ',
      meaning: 'Katastralgemeinde und Einlagezahl im Grundbuch.',
    },
    liegenschaftsadresse: { label: 'Liegenschaft', meaning: 'Bezirk, Straße und Hausnummer.' },
    faelligkeitsdatum: {
      kind: 'date',
      label: 'Fällig am',
      meaning: 'Der Tag, an dem die Gesamtsumme fällig ist.',
    },
    bankleitzahl: { kind: 'digits', label: 'Bankleitzahl', meaning: 'Die Bank, bei der abgebucht wird.' },
    girokontonummer: { kind: 'digits', label: 'Girokonto', meaning: 'Das Konto, von dem abgebucht wird.' },
    ...PARTS,
    gesamtsumme: amount('Gesamtsumme', 'Der Betrag, der abgebucht wird.'),
    quartal: {
      kind: 'digits',
      values: [1, 2, 3, 4],
      label: 'Quartal',
      meaning: 'Das Quartal der Vorschreibung.',
    },
    gilt_ab_restgebuehr: {
      kind: 'month',
      optional: true,
      label: 'Vorzeitraum ab',
      meaning: 'Der erste Monat, für den die Beträge des Vorzeitraums gelten.',
    },
    gilt_bis_restgebuehr: {
      kind: 'month',
      optional: true,
      label: 'Vorzeitraum bis',
      meaning: 'Der letzte Monat, für den sie gelten.',
    },
    rechnungs_nr: {
      optional: true,
      label: 'Rechnungsnummer',
      meaning: 'Die Nummer der Rechnung, falls eine vergeben ist.',
    },
  },
  sum: { total: 'gesamtsumme', of: Object.keys(PARTS) },
};

import type { Fields } from '../letter-table.js';
import { giroCode, readAmount, readIban } from '../payment.js';
import type { Canvas } from './canvas.js';
import { BOLD, type FormPage, type Label, TITLE } from './form-page.js';
import type { Box } from './places.js';

export const FILLED = {
  payee: [60, 202, 140, 7],
  account: [60, 212.5, 140, 7],
  bankCode: [60, 223, 50, 7],
  bank: [113, 223, 47, 7],
  amount: [163, 223, 37, 7],
  purpose: [60, 233.5, 140, 12],
  fileNumber: [24, 36, 120, 8],
} as const satisfies Record<string, Box>;

const CAPTIONS: [Box, string][] = [
  [FILLED.payee, 'Zahlungsempfänger'],
  [FILLED.account, 'IBAN oder Kontonummer'],
  [FILLED.bankCode, 'BIC oder Bankleitzahl'],
  [FILLED.bank, 'Kreditinstitut'],
  [FILLED.amount, 'Betrag in Euro'],
  [FILLED.purpose, 'Verwendungszweck'],
  [[60, 249, 140, 7], 'Kontoinhaber/Zahler: Name, Vorname oder Firma, Ort'],
  [[60, 259.5, 140, 7], 'IBAN des Zahlers'],
  [[60, 272, 40, 12], 'Datum'],
  [[103, 272, 97, 12], 'Unterschrift'],
];

/** An A4 sheet with the slip at its foot, where such sheets are perforated. */
export const SLIP: FormPage = {
  labels: [
    [25, 28, 'Ihre Zahlung', TITLE],
    [25, 35, 'zum Aktenzeichen'],
    [60, 196, 'Überweisung/Zahlschein', { ...BOLD, size: 11 }],
    ...CAPTIONS.map(([[left, top], caption]): Label => [left, top - 0.8, caption, { size: 6 }]),
  ],
  ticks: [],
  fields: CAPTIONS.map(([box]) => box),
  frames: [[55, 189, 150, 100]],
};

export function fillTransferSlip(canvas: Canvas, fields: Fields): void {
  const iban = readIban(fields.zvvEmpfKto)?.replace(/.{4}/g, '$& ');
  const values: Record<keyof typeof FILLED, string> = {
    payee: fields.zvvEmpfName,
    account: iban ?? fields.zvvEmpfKto,
    bankCode: fields.zvvEmpfBlz,
    bank: fields.zvvEmpfBank,
    amount: readAmount(fields.zvvBetrag)?.replace('.', ',') ?? fields.zvvBetrag,
    purpose: fields.zvvZweck,
    fileNumber: fields.docAz,
  };
  for (const [name, box] of Object.entries(FILLED))
    canvas.fill([values[name as keyof typeof FILLED]], box, { size: 11 });

  const code = giroCode(fields);
  if (!code) return;
  canvas.qrCode(code, { left: 15, top: 202, size: 32 });
  canvas.text('GiroCode', 31, 240, { ...BOLD, centred: true });
  canvas.text('für Ihre Banking-App', 31, 244, { centred: true });
}

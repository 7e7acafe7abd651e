import * as z from 'zod';
import { mailAddress } from '../shared/config/fields.js';
import { type ItemOf, internalKey, Kind } from '../shared/ledger/items.js';
import { reminderSettings } from './config/schema.js';

const issue = z.object({
  at: z.string(),
  size: z.int(),
  csvSize: z.int(),
  md5: z.string(),
  records: z.int(),
  total: z.string().optional(),
  /** The earliest and the latest due date of its records, as `2027-02-15`. */
  due: z.object({ first: z.string(), last: z.string() }).optional(),
  /** The quarter that all of its records name. */
  quarter: z.int().optional(),
});
export type Issue = z.output<typeof issue>;

/** One file from a supplier, from its conversion until its record is closed after seven years. */
export const transactions = new Kind({
  name: 'transaction',
  states: {
    converting: ['issued', 'refused'],
    issued: ['picked-up', 'deleted'],
    'picked-up': ['deleted'],
    deleted: ['closed'],
    closed: [],
    refused: ['replaced', 'dismissed'],
    replaced: [],
    dismissed: [],
  },
  data: z.object({
    type: z.string(),
    document: z.string(),
    title: z.string(),
    partner: z.string(),
    drop: z.string(),
    fileName: z.string(),
    /** The hash of the supplier's file, or the drop's ID if the file was too big to be read. */
    sha256: z.string(),
    issue: issue.optional(),
    notices: z.int(),
    /** When the partner is next reminded or, after the last reminder, the operator told. */
    remindAt: z.string().optional(),
    pickUps: z.object({ first: z.string(), last: z.string(), count: z.int() }).optional(),
  }),
  summary: ({ type, partner, fileName, issue, notices, pickUps }) => ({
    type,
    partner,
    fileName,
    records: issue?.records,
    notices: notices || undefined,
    pickUps: pickUps?.count,
  }),
  searchTexts: ({ id, data }) => [data.partner, data.fileName, id],
  outcome: ({ state, data }) =>
    state === 'converting' || state === 'issued' ? 'open' : data.pickUps ? 'finished' : 'failed',
  list: ({ state }) => (state === 'refused' ? 'refused' : undefined),
  partners: ({ type, partner }) => [type, partner.toLowerCase()],
});
export type Transaction = ItemOf<typeof transactions>;
export type Issued = Transaction & { data: { issue: Issue } };

export function isIssued(transaction: Transaction): transaction is Issued {
  return transaction.data.issue !== undefined;
}

/** Whether the partner can still pick up the bill. */
export function isOnOffer({ state }: Transaction): boolean {
  return state === 'issued' || state === 'picked-up';
}

/** A bill that is on offer, and that nobody has picked up. */
export interface WaitingBill {
  bill: Issued;
  /** The addresses of its latest notice, if that has bounced. */
  bouncedTo: string[] | undefined;
}

export const PICK_UP_EVENT = 'picked up';

/** A partner's transactions, by the year of their issue in UTC. */
export const yearKey = (partner: string, year: number): string => internalKey('bills', partner, String(year));

/** The unique key that makes a repeat of a file count as the same transaction, until that is refused or deleted. */
export const contentUniqueKey = ({ type, partner, sha256 }: Transaction['data']): string =>
  internalKey('content', type, partner, sha256);

export const billFolder = (id: string): string => `billing/bills/${id}/`;

/** The transaction as it was issued, from which a restore brings it back. */
export const recordKey = (id: string): string => `${billFolder(id)}record.json`;

export const ROLES = ['partner', 'staff'] as const;
export type Role = (typeof ROLES)[number];

const line = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,100}$/u, 'must be one line of up to 100 characters');

export const accountDetails = z.object({
  name: line,
  address: z.array(line).max(5, 'has more than five lines'),
  mail: z.array(mailAddress).max(20, 'has more than 20 addresses'),
  /** By bill type. */
  reminders: z.record(z.string(), reminderSettings),
});
export type AccountDetails = z.output<typeof accountDetails>;

export const accounts = new Kind({
  name: 'account',
  states: { active: ['disabled'], disabled: ['active'] },
  data: accountDetails.extend({ user: z.string(), role: z.enum(ROLES) }),
  summary: ({ user, role, name }) => ({ name, user, role }),
  searchTexts: ({ data }) => [data.user, data.name, data.address.at(-1)],
});
export type Account = ItemOf<typeof accounts>;

export const accountId = (user: string): string => `account-${user.toLowerCase()}`;
export const roleKey = (role: Role): string => internalKey('accounts', role);

/** An account's secrets. Its ID is one that nobody can type, so `show` never prints them. */
export const logins = new Kind({
  name: 'login',
  states: { set: [] },
  data: z.object({
    hash: z.string(),
    /** Signs the account's sessions, so a new one ends them all. */
    key: z.string(),
    /** Sessions that were logged out of, each with the second at which it would have ended. */
    ended: z.record(z.string(), z.number()),
  }),
  summary: () => ({}),
});
export type Login = ItemOf<typeof logins>;

export const loginId = (user: string): string => internalKey('login', user.toLowerCase());

/** The count of wrong passwords for one account from one network. */
export const guesses = new Kind({
  name: 'guesses',
  states: { counted: [] },
  data: z.object({ failures: z.int(), lastAt: z.string() }),
  summary: ({ failures }) => ({ failures }),
});

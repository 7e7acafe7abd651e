// Decides what a record does to its entry (Table 32, steps 8 to 18). The same files in any order give the same result.

import { Attributes } from '../formats/attributes.js';
import type { Signer } from '../formats/certificate.js';
import { REVOCATION_LISTS } from '../formats/crl.js';
import { readFileName, writeFileName } from '../formats/file-name.js';
import { ldapTime, readLdapTime } from '../formats/ldap-time.js';
import type { EntryRequest } from './admission.js';
import type { FileFacts } from './consistency.js';
import type { ExchangeSchema } from './exchange-schema.js';
import { type ListsBySeries, newestLists } from './newest-lists.js';
import { error, type Remark, warning } from './remark.js';

export interface Tombstone {
  deletedAt: Date;
  /** The entry's active indicator, which must not fall if the entry comes back. */
  activeAt: Date;
}

export type Action = (
  | { type: 'create'; attributes: Attributes }
  /** `touch` only renews our own control attributes, and changes none of the entry's content. */
  | { type: 'update' | 'touch'; changes: Attributes }
  | { type: 'delete' }
  | { type: 'none'; why: string }
) & { tombstone?: Tombstone; toSetAside?: ListsBySeries; remark?: Remark | undefined };

export interface MergeContext {
  file: FileFacts;
  schema: ExchangeSchema;
  /** Only for a deletion list of our own: a person whom a file has named since this time is not deleted. */
  inactiveBefore?: Date | undefined;
  /** The CA certificates at hand, besides those in each record. */
  signers?: Signer[];
}

/** An entry as the directory has it now, and its tombstone if it was ever deleted. */
export interface EntryState {
  entry: Attributes | undefined;
  tombstone: Tombstone | undefined;
  setAside?: ListsBySeries;
}

const NEVER = new Date(0);
const latest = (...times: (Date | undefined)[]): Date =>
  new Date(Math.max(...times.map((time) => +(time ?? NEVER))));
const refuse = (why: string): Action => ({ type: 'none', why, remark: error(why) });

export function merge(request: EntryRequest, present: EntryState, context: MergeContext): Action {
  const { entry } = present;
  if (request.type === 'mention') {
    const why = 'its record is faulty';
    return entry && context.schema.kindOf(entry) === 'person'
      ? touch(entry, context, why)
      : { type: 'none', why };
  }
  if (entry && !isSameSort(request, entry, context))
    return refuse('the directory has another sort of entry under this name');
  if (request.type === 'add')
    return entry ? change(request, { ...present, entry }, context) : create(request, present, context);
  if (!context.inactiveBefore) return remove(present, context);
  return context.file.name.type === 'CA' ? removeByOrder(present, context) : cleanUp(entry, context);
}

function isSameSort(request: EntryRequest, entry: Attributes, { file, schema }: MergeContext): boolean {
  const kind = schema.kindOf(entry);
  // If a CDP came before its CA, a bare organizationalRole stands in for the CA, and the CA may replace it.
  const sort = kind ?? (entry.hasText('objectClass', 'organizationalRole') ? 'ca' : undefined);
  if (request.type === 'add') return sort === request.kind;
  return sort !== undefined && (sort === 'person') === (file.name.type === 'EE');
}

function stamps(activeAt: Date, { file, schema: { names } }: MergeContext): Attributes {
  return Attributes.of({
    [names.activeIndicator]: ldapTime(activeAt),
    [names.sourceFile]: writeFileName(file.name),
  });
}

function activeAtOf(entry: Attributes, { schema }: MergeContext): Date | undefined {
  return readLdapTime(entry.only(schema.names.activeIndicator));
}

function modifiedAtOf(entry: Attributes, { schema }: MergeContext): Date {
  return readLdapTime(entry.only(schema.names.lastModified)) ?? NEVER;
}

function create(
  request: EntryRequest & { type: 'add' },
  { tombstone, setAside = new Map() }: EntryState,
  context: MergeContext,
): Action {
  const { createdAt } = context.file;
  const activeAt = latest(createdAt, tombstone?.activeAt);
  if (tombstone && request.modifiedAt <= tombstone.deletedAt) {
    const why = 'it was deleted after its last change';
    const remark =
      createdAt >= tombstone.deletedAt
        ? warning(`${why}; change it at its source to bring it back`)
        : undefined;
    return { type: 'none', why, tombstone: { ...tombstone, activeAt }, remark };
  }
  const { shown, toSetAside } = newestLists({ winner: request.attributes }, setAside, context.signers ?? []);
  const attributes = overlaid(request.attributes, shown, stamps(activeAt, context));
  return { type: 'create', attributes, toSetAside };
}

function overlaid(...layers: Attributes[]): Attributes {
  const attributes = new Attributes();
  for (const layer of layers) for (const [name, values] of layer) attributes.set(name, values);
  return attributes;
}

const LISTS = REVOCATION_LISTS.map((name) => `${name};binary`);

function change(
  request: EntryRequest & { type: 'add' },
  { entry, setAside = new Map() }: EntryState & { entry: Attributes },
  context: MergeContext,
): Action {
  const { file, schema, signers = [] } = context;
  const age = +request.modifiedAt - +modifiedAtOf(entry, context);
  const wins =
    age > 0 || (age === 0 && rankOf(writeFileName(file.name)) > rankOf(entry.only(schema.names.sourceFile)));
  const [winner, loser] = wins ? [request.attributes, entry] : [entry, request.attributes];
  const { shown, toSetAside } = newestLists({ winner, loser }, setAside, signers);
  if (!wins) {
    const touched = touch(entry, context, 'the directory has this state or a newer one');
    const newer = differences(shown, entry, LISTS);
    if (newer.size === 0) return { ...touched, toSetAside };
    return {
      type: 'update',
      changes: overlaid(newer, ...('changes' in touched ? [touched.changes] : [])),
      toSetAside,
    };
  }

  const changes = differences(overlaid(request.attributes, shown), entry, schema.attributesOf(request.kind));
  const lacking = request.attributes
    .texts('objectClass')
    .filter((name) => !entry.hasText('objectClass', name));
  if (lacking.length > 0) changes.set('objectClass', [...entry.texts('objectClass'), ...lacking]);
  const isOutdated = differences(shown, request.attributes, LISTS).size > 0;
  return {
    type: changes.size > 0 ? 'update' : 'touch',
    changes: overlaid(changes, stamps(latest(file.createdAt, activeAtOf(entry, context)), context)),
    toSetAside,
    remark: isOutdated ? warning('its CRL is older than one that came before, which stays') : undefined,
  };
}

/** Orders all files by age, and those of one second by name. */
function rankOf(fileName = ''): string {
  return `${readFileName(fileName)?.stamp ?? ''} ${fileName}`;
}

/** The replacements that give `entry` the `wanted` values of these attributes. */
export function differences(wanted: Attributes, entry: Attributes, names: Iterable<string>): Attributes {
  const changes = new Attributes();
  for (const name of names) {
    const [next, now] = [wanted.values(name), entry.values(name)];
    const isSame =
      next.length === now.length && next.every((value) => now.some((other) => other.equals(value)));
    if (!isSame) changes.set(name, next);
  }
  return changes;
}

function touch(entry: Attributes, context: MergeContext, why: string): Action {
  const { file, schema } = context;
  if (file.createdAt <= (activeAtOf(entry, context) ?? NEVER)) return { type: 'none', why };
  return {
    type: 'touch',
    changes: Attributes.of({ [schema.names.activeIndicator]: ldapTime(file.createdAt) }),
  };
}

function remove({ entry, tombstone: before }: EntryState, context: MergeContext): Action {
  const { createdAt } = context.file;
  if (entry && modifiedAtOf(entry, context) > createdAt)
    return touch(entry, context, 'it was changed after the file was made');
  const tombstone = {
    deletedAt: latest(createdAt, before?.deletedAt),
    activeAt: latest(createdAt, before?.activeAt, entry && activeAtOf(entry, context)),
  };
  return entry ? { type: 'delete', tombstone } : { type: 'none', why: 'it is not there', tombstone };
}

/** Deletes a CA or CDP for an operator, also if its domain's clock is ahead. It comes back once it is changed at its source. */
function removeByOrder({ entry, tombstone }: EntryState, context: MergeContext): Action {
  const createdAt = latest(context.file.createdAt, entry && modifiedAtOf(entry, context));
  return remove({ entry, tombstone }, { ...context, file: { ...context.file, createdAt } });
}

/** Deletes an entry that is still inactive. It leaves no tombstone, so any later file that names it brings it back. */
function cleanUp(entry: Attributes | undefined, context: MergeContext): Action {
  if (!entry) return { type: 'none', why: 'it is not there' };
  const activeAt = activeAtOf(entry, context);
  const isInactive = activeAt && context.inactiveBefore && activeAt < context.inactiveBefore;
  return isInactive ? { type: 'delete' } : { type: 'none', why: 'a file has named it since' };
}

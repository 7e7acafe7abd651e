import { sha256 } from '../../../shared/digest.js';
import { Dn } from '../../../shared/dn.js';
import { type Ledger, load } from '../../../shared/ledger/ledger.js';
import type { Text } from '../../../shared/phrases/phrase.js';
import { firstCharacters } from '../../../shared/text.js';
import { Attributes, attributeKey } from '../../formats/attributes.js';
import { CONTROL_FIELDS, type EntryControl, entryControls } from '../../model.js';
import {
  asEntry,
  asObject,
  kindOfObject,
  newObject,
  objectAttribute,
} from '../../rules/active-directory-objects.js';
import type { ExchangeSchema } from '../../rules/exchange-schema.js';
import type { Directory, FoundEntry, Paging } from '../services.js';

const LONGEST_VALUE = 1000;

/**
 * An Active Directory, seen as if it had the exchange schema. An entry's content is an object there, and its control
 * attributes are an item in the ledger. The object is written first: after a crash in between, the entry looks older
 * than it is, and so is written again.
 */
export class ActiveDirectoryTarget implements Directory {
  readonly url: string;
  readonly passedOver: Text[];

  constructor(
    private readonly server: Directory,
    private readonly ledger: Ledger,
    private readonly targetId: string,
    private readonly schema: ExchangeSchema,
  ) {
    this.url = server.url;
    this.passedOver = server.passedOver;
  }

  async read(dn: Dn, attributes = ['*']): Promise<Attributes | undefined> {
    const object = await this.server.read(dn, ['objectClass', ...attributes.map(objectAttribute)]);
    return object && this.entryOf(object, (await load(this.ledger, entryControls, this.idOf(dn)))?.data);
  }

  /** The filter goes to the server as it is, and so cannot ask for a control attribute. */
  async *search(base: Dn, filter: string, attributes: string[], paging?: Paging): AsyncIterable<FoundEntry> {
    const objects = this.server.search(
      base,
      filter,
      ['objectClass', ...attributes.map(objectAttribute)],
      paging,
    );
    const page: FoundEntry[] = [];
    for await (const object of objects)
      if (page.push(object) >= (paging?.pageSize ?? 100)) yield* await this.entriesOf(page.splice(0));
    yield* await this.entriesOf(page);
  }

  async add(dn: Dn, attributes: Attributes): Promise<void> {
    const kind = this.schema.kindOf(attributes);
    if (!kind) {
      const isUnit = attributes.hasText('objectClass', 'organizationalUnit');
      return this.server.add(dn, isUnit ? attributes : Attributes.of({ objectClass: 'container' }));
    }
    await this.server.add(dn, newObject(this.contentOf(attributes), kind));
    await this.record(dn, attributes, true);
  }

  async replace(dn: Dn, changes: Attributes): Promise<void> {
    const content = this.contentOf(changes);
    if (content.size > 0) {
      const object = (await this.server.read(dn, ['objectClass'])) ?? new Attributes();
      await this.server.replace(dn, asObject(content, kindOfObject(object) ?? 'person'));
    }
    await this.record(dn, changes, false);
  }

  async remove(dn: Dn): Promise<boolean> {
    const isGone = await this.server.remove(dn);
    // The ledger deletes no item, so this one is emptied.
    if (isGone && (await this.ledger.get(this.idOf(dn)))) await this.record(dn, new Attributes(), true);
    return isGone;
  }

  close(): Promise<void> {
    return this.server.close();
  }

  // The ID is a hash, since a contact's DN has a person's address.
  private idOf(dn: Dn): string {
    return `entry-${sha256(`${this.targetId}\n${dn.key}`).slice(0, 32)}`;
  }

  private contentOf(attributes: Attributes): Attributes {
    const others = ['objectClass', ...CONTROL_FIELDS.map((field) => this.schema.names[field])].map(
      attributeKey,
    );
    return Attributes.of(
      Object.fromEntries([...attributes].filter(([name]) => !others.includes(attributeKey(name)))),
    );
  }

  private entryOf(object: Attributes, control: EntryControl = {}): Attributes {
    const entry = asEntry(object, this.schema);
    if (kindOfObject(object))
      for (const field of CONTROL_FIELDS) entry.set(this.schema.names[field], control[field] ?? []);
    return entry;
  }

  private async entriesOf(objects: FoundEntry[]): Promise<FoundEntry[]> {
    const ids = objects.map(({ dn }) => this.idOf(Dn.parse(dn)));
    const controls = new Map(
      (await this.ledger.getMany(ids)).map((item) => [item.id, entryControls.parse(item).data]),
    );
    return objects.map(({ dn, attributes }, index) => ({
      dn,
      attributes: this.entryOf(attributes, controls.get(ids[index] ?? '')),
    }));
  }

  /** Stores the control attributes among `attributes`. `isNew` drops what is left of an entry that had this DN before. */
  private async record(dn: Dn, attributes: Attributes, isNew: boolean): Promise<void> {
    const given = [...attributes].map(([name]) => attributeKey(name));
    const data: EntryControl = {};
    for (const field of CONTROL_FIELDS) {
      const name = this.schema.names[field];
      if (isNew || given.includes(attributeKey(name)))
        data[field] = attributes
          .texts(name)
          .slice(0, 10)
          .map((text) => firstCharacters(text, LONGEST_VALUE));
    }
    const id = this.idOf(dn);
    const before = await load(this.ledger, entryControls, id);
    await this.ledger.commit(
      before ? entryControls.advance(before, { data }) : entryControls.create(id, { state: 'set', data }),
    );
  }
}

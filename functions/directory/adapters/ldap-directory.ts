import { Attribute, Change, type Entry, ResultCodeError } from 'ldapts';
import type { Dn } from '../../shared/dn.js';
import { PoststelleError, textOf } from '../../shared/errors.js';
import { joined, type Text } from '../../shared/phrases/phrase.js';
import type { Secrets } from '../../shared/storage.js';
import { type LdapServer, urlsOf } from '../config/fields.js';
import { Attributes, attributeKey } from '../formats/attributes.js';
import { REFUSALS } from '../phrases/refusals.js';
import { type Directory, EntryRefused, type FoundEntry, type Paging } from '../steps/services.js';
import { type Connection, openConnection, requireOpen } from './ldap-connection.js';
import { pagesOf } from './ldap-paging.js';

// RFC 4511: the result codes that are about one entry's name, attributes or classes.
const REASONS = new Map<number, EntryRefused['reason']>([
  [32, 'missing'],
  [66, 'has-children'],
  [68, 'exists'],
  ...[16, 17, 18, 19, 20, 21, 33, 34, 64, 65, 67, 69].map((code) => [code, 'other'] as const),
]);

const INVALID_CREDENTIALS = 49;

/** A search from the top of an Active Directory domain is always referred to these partitions, which hold no people. */
const OWN_PARTITION =
  /^ldaps?:\/\/[^/]*\/((cn=schema,)?cn=configuration|dc=(domain|forest)dnszones)(,dc=[^,]+)+$/i;

/** Active Directory wants `=` and `#` escaped anywhere in a value, which RFC 4514 allows and every server takes. */
const onTheWire = (dn: Dn): string => dn.toString(/[=#]/);

/** ldapts turns each request into JSON for a debug log, even when that is off, and certificates make that slow. */
class QuietAttribute extends Attribute {
  toJSON(): string {
    return this.type;
  }
}

export class LdapDirectory implements Directory {
  private constructor(
    readonly url: string,
    readonly passedOver: Text[],
    private readonly connection: Connection,
  ) {}

  /** Tries each of the server's addresses in turn. */
  static async connect(server: LdapServer, secrets: Secrets): Promise<LdapDirectory> {
    const password = await secrets.read(server.password);
    const failures: Text[] = [];
    for (const url of urlsOf(server)) {
      try {
        return new LdapDirectory(url, failures, await openConnection(url, server, password));
      } catch (cause) {
        failures.push(unusable(url, cause).wording);
        // The replicas have the same password, and each further attempt would count towards a lockout.
        if (cause instanceof ResultCodeError && cause.code === INVALID_CREDENTIALS) break;
      }
    }
    throw new PoststelleError(joined(failures, '; '));
  }

  async read(dn: Dn, attributes = ['*']): Promise<Attributes | undefined> {
    const entry = await this.readRaw(onTheWire(dn), attributes);
    return entry && this.whole(entry);
  }

  private async readRaw(dn: string, attributes: string[]): Promise<Entry | undefined> {
    try {
      const { searchEntries } = await this.client.search(dn, { scope: 'base', attributes, timeLimit: 0 });
      return searchEntries[0];
    } catch (error) {
      // Result 32 means that there is no such entry, and 34 that the DN is invalid, so that there can be none.
      if (error instanceof ResultCodeError && [32, 34].includes(error.code)) return undefined;
      throw unusable(this.url, error);
    }
  }

  async *search(base: Dn, filter: string, attributes: string[], paging?: Paging): AsyncIterable<FoundEntry> {
    const options = { filter, attributes, timeLimit: 0 };
    try {
      for await (const page of pagesOf(this.client, onTheWire(base), options, paging?.pageSize)) {
        if (!page.searchReferences.every((url) => OWN_PARTITION.test(url)))
          throw new PoststelleError(
            'a part of the subtree is referred to another server; search below the referral',
          );
        for (const entry of page.searchEntries) yield { dn: entry.dn, attributes: await this.whole(entry) };
      }
    } catch (error) {
      throw unusable(REFUSALS.searchIncomplete({ url: this.url }), error);
    }
  }

  /** An entry with all its values. Active Directory gives long lists in ranges, such as `member;range=0-1499`. */
  private async whole(entry: Entry): Promise<Attributes> {
    const attributes = new Attributes();
    const pending = valuesOf(entry);
    for (const [name, values] of pending) {
      const [, plain = name, last] = /^(.*);range=\d+-(\d+|\*)$/i.exec(name) ?? [];
      for (const value of values) attributes.append(plain, value);
      if (!last || last === '*') continue;
      const rest = await this.readRaw(entry.dn, [`${plain};range=${Number(last) + 1}-*`]);
      const next = (rest ? valuesOf(rest) : []).find(
        ([other]) => other !== name && attributeKey(other) === attributeKey(plain),
      );
      if (!next) throw new PoststelleError(REFUSALS.valuesIncomplete({ attribute: plain }));
      pending.push(next);
    }
    return attributes;
  }

  add(dn: Dn, attributes: Attributes): Promise<void> {
    return this.write(() => this.client.add(onTheWire(dn), asLdap(attributes)));
  }

  replace(dn: Dn, changes: Attributes): Promise<void> {
    const replacements = asLdap(changes).map(
      (modification) => new Change({ operation: 'replace', modification }),
    );
    return this.write(() => this.client.modify(onTheWire(dn), replacements));
  }

  async remove(dn: Dn): Promise<boolean> {
    try {
      await this.write(() => this.client.del(onTheWire(dn)));
      return true;
    } catch (error) {
      if (!(error instanceof EntryRefused) || error.reason === 'other') throw error;
      return error.reason === 'missing';
    }
  }

  async close(): Promise<void> {
    const { client, socket } = this.connection;
    if (!socket.destroyed) await client.unbind().catch(() => undefined);
    socket.destroy();
  }

  private get client(): Connection['client'] {
    // After StartTLS, ldapts does not notice a lost connection, and would wait for its time-out.
    requireOpen(this.connection.socket);
    return this.connection.client;
  }

  private async write(operation: () => Promise<void>): Promise<void> {
    try {
      await operation();
    } catch (error) {
      const reason = error instanceof ResultCodeError ? REASONS.get(error.code) : undefined;
      if (!reason || !(error instanceof Error)) throw unusable(this.url, error);
      throw new EntryRefused(`the directory refuses it: ${error.name}: ${error.message}`, reason);
    }
  }
}

/** The error for a server that cannot be used. It has only the result's name, as the server's text may quote an entry. */
function unusable(where: Text, cause: unknown): PoststelleError {
  const why =
    cause instanceof ResultCodeError
      ? REFUSALS.result({ name: cause.name, code: cause.code })
      : textOf(cause);
  return new PoststelleError(joined([where, why], ': '));
}

/** An entry's values as bytes. ldapts decodes those that are valid UTF-8, and encoding them again loses nothing. */
function valuesOf({ dn: _, ...attributes }: Entry): [string, Buffer[]][] {
  return Object.entries(attributes)
    .map(([name, values]): [string, Buffer[]] => [
      name,
      [values].flat().map((value) => (typeof value === 'string' ? Buffer.from(value) : value)),
    ])
    .filter(([, values]) => values.length > 0);
}

function asLdap(attributes: Attributes): Attribute[] {
  return [...attributes].map(([type, values]) => new QuietAttribute({ type, values }));
}

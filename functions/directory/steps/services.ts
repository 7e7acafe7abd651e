import type { Dn } from '../../shared/dn.js';
import { PoststelleError } from '../../shared/errors.js';
import type { Text } from '../../shared/phrases/phrase.js';
import type { ByteStream } from '../../shared/storage.js';
import type { Services } from '../../shared/work/services.js';
import type { LdapServer, SftpServer } from '../config/fields.js';
import type { Attributes } from '../formats/attributes.js';
import type { Scope } from '../formats/file-name.js';
import { ExchangeSchema } from '../rules/exchange-schema.js';
import { directoryOf } from '../rules/targets.js';

/** The LDAP server works, but refuses this one entry. The message may quote the entry's personal data. */
export class EntryRefused extends PoststelleError {
  override readonly name = 'EntryRefused';

  constructor(
    message: string,
    readonly reason: 'missing' | 'exists' | 'has-children' | 'other',
  ) {
    super(message);
  }
}

/** For `catch`: turns the server's refusal of one entry into `false`, and throws any other error on. */
export function falseIfRefused(error: unknown): false {
  if (!(error instanceof EntryRefused)) throw error;
  return false;
}

export type FoundEntry = { dn: string; attributes: Attributes };

export type Paging = { pageSize: number };

/** For searches that return CRLs, since a page is held in memory whole, and one CRL may have 10 MB. */
export const ONE_BY_ONE: Paging = { pageSize: 1 };

/** A bound LDAP connection. Any error but an `EntryRefused` means that the server cannot be used for now. */
export interface Directory {
  /** Which of the server's addresses has answered. */
  readonly url: string;
  /** Why those before it could not be used. */
  readonly passedOver: Text[];
  read(dn: Dn, attributes?: string[]): Promise<Attributes | undefined>;
  /** Searches a subtree page by page. Throws if the result is incomplete. */
  search(base: Dn, filter: string, attributes: string[], paging?: Paging): AsyncIterable<FoundEntry>;
  add(dn: Dn, attributes: Attributes): Promise<void>;
  /** Replaces attributes of an entry in one operation. An attribute with no values is removed. */
  replace(dn: Dn, changes: Attributes): Promise<void>;
  /** Removes an entry. Returns false if it has children, and so stays. A missing entry counts as removed. */
  remove(dn: Dn): Promise<boolean>;
  close(): Promise<void>;
}

/** A file that the SFTP server had listed was gone when we tried to read it. */
export class FileVanished extends PoststelleError {
  override readonly name = 'FileVanished';
}

/** The line to an SFTP server is gone, which says nothing about the file that was on its way. */
export class ConnectionLost extends PoststelleError {
  override readonly name = 'ConnectionLost';
}

/** One folder on an SFTP server. */
export interface RemoteFolder {
  list(): Promise<string[]>;
  read(name: string): ByteStream;
  /** Uploads a file under a temporary name, and renames it once the server has as many bytes as were sent. */
  send(name: string, content: ByteStream): Promise<{ size: number; sha256: string }>;
  close(): Promise<void>;
}

export interface HookCall {
  command: string[];
  fileName: string;
  scope: Scope;
  timeoutMs: number;
}

export interface DirectoryServices extends Services {
  connect(server: LdapServer): Promise<Directory>;
  dial(server: SftpServer): Promise<RemoteFolder>;
  /** Runs the configured hook program on a file, and returns the file as the hook leaves it. */
  runHook(call: HookCall, content: ByteStream): ByteStream;
  /** How long a step may go on before it must leave the rest to the next invocation. */
  budgetMs: number;
  /** Set only on premises, where cron runs the steps and not Lambda. */
  premises?: { freeBytes(): Promise<number> };
}

export function schemaOf({ config }: Services): ExchangeSchema {
  return new ExchangeSchema(directoryOf(config).schema);
}

export async function using<Resource extends { close(): Promise<void> }, T>(
  opening: Promise<Resource>,
  use: (resource: Resource) => Promise<T>,
): Promise<T> {
  const resource = await opening;
  try {
    return await use(resource);
  } finally {
    await resource.close();
  }
}

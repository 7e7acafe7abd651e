// ldapts ends a paged search at the first empty page, though a server may send one and go on. So we page ourselves.
import {
  type BerWriter,
  type Client,
  Control,
  PagedResultsControl,
  type SearchOptions,
  SearchResponse,
  type SearchResult,
} from 'ldapts';
import { parserOf } from './ldap-parser.js';

/** The paged-results control, in a class of our own, because ldapts refuses a search that is given its own class. */
class PageRequest extends Control {
  constructor(
    private readonly size: number,
    private readonly cookie: Buffer | undefined,
  ) {
    super(PagedResultsControl.type);
  }

  override write(writer: BerWriter): void {
    new PagedResultsControl({ value: { size: this.size, cookie: this.cookie } }).write(writer);
  }
}

/** The pages of a search. A connection can run only one paged search at a time. */
export async function* pagesOf(
  client: Client,
  base: string,
  options: SearchOptions,
  pageSize = 250,
): AsyncIterable<SearchResult> {
  const parser = parserOf(client);
  const next: { cookie?: Buffer | undefined } = {};
  const noteCookie = (message: unknown): void => {
    const controls = message instanceof SearchResponse ? (message.controls ?? []) : [];
    for (const control of controls)
      if (control instanceof PagedResultsControl) next.cookie = control.value?.cookie;
  };
  parser.on('message', noteCookie);
  try {
    do {
      const request = new PageRequest(pageSize, next.cookie);
      delete next.cookie;
      yield await client.search(base, options, request);
    } while ((next as { cookie?: Buffer }).cookie?.length);
  } finally {
    parser.off('message', noteCookie);
  }
}

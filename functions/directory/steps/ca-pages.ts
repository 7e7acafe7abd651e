import { sha256 } from '../../shared/digest.js';
import type { Domain } from '../config/schema.js';
import type { Entry } from '../formats/attributes.js';
import { caPage, downloadsOf, type Section, sectionOf } from '../formats/ca-page.js';
import { PAGES_PREFIX } from '../rules/inboxes.js';
import { type DirectoryServices, schemaOf } from './services.js';

/** A domain's internal and public CA pages. They take one entry at a time, and keep none of its CRLs in memory. */
export class CaPages {
  private readonly sites: {
    prefix: string;
    isPublic: boolean;
    sections: Section[];
    digests: Map<string, string>;
  }[];

  /** Unless `writes` is set, the pages are only worked out, to learn their digest. */
  constructor(
    private readonly services: DirectoryServices,
    private readonly domain: Domain,
    private readonly writes: boolean,
  ) {
    this.sites = ['internal', 'public'].map((audience) => ({
      prefix: `${PAGES_PREFIX}${audience}/${domain.site}/`,
      isPublic: audience === 'public',
      sections: [],
      digests: new Map(),
    }));
  }

  async add(entry: Entry): Promise<void> {
    const downloads = downloadsOf(entry);
    for (const { prefix, isPublic, sections, digests } of this.sites) {
      if (isPublic && !schemaOf(this.services).isPublic(entry.attributes)) continue;
      sections.push(sectionOf(entry, downloads));
      for (const { name, content } of downloads) await this.put(digests, prefix + name, content);
    }
  }

  /** Adds each page after what it links to, removes the files that are left over, and returns the digest of all. */
  async finish(): Promise<string> {
    const { exchangeBucket } = this.services;
    for (const { prefix, sections, digests } of this.sites) {
      await this.put(digests, `${prefix}index.html`, caPage(this.domain.site, sections));
      for (const file of this.writes ? await exchangeBucket.list(prefix) : [])
        if (!digests.has(file.key)) await exchangeBucket.remove(file);
    }
    return sha256(this.sites.flatMap(({ digests }) => [...digests].sort()).join());
  }

  private async put(digests: Map<string, string>, key: string, content: Buffer): Promise<void> {
    digests.set(key, sha256(content));
    if (this.writes) await this.services.exchangeBucket.write(key, content);
  }
}

import { Dn } from '../../shared/dn.js';
import type { Item } from '../../shared/ledger/items.js';
import { need, retryOnConflict } from '../../shared/ledger/ledger.js';
import { inEnglish } from '../../shared/phrases/phrase.js';
import { after } from '../../shared/time.js';
import type { Domain } from '../config/schema.js';
import { domainId, domains, type End } from '../model.js';
import { MAILS } from '../phrases/mails.js';
import { centralOf, centralTarget, directoryOf } from '../rules/targets.js';
import { endsIn, isSilent, WATCH_EVERY } from '../rules/watch.js';
import { authoritiesIn } from './authorities.js';
import { CaPages } from './ca-pages.js';
import { reportToMonitoring } from './monitoring.js';
import { type DirectoryServices, using } from './services.js';
import { warnOfEnds } from './warn-of-ends.js';

/** After each CA file, and by the clock: keeps a domain's CA pages current, and warns of what ends, and of its silence. */
export function watchDomain(services: DirectoryServices, { id }: Item): Promise<void> {
  const { config, ledger, now } = services;
  return retryOnConflict(async () => {
    const item = await need(ledger, domains, id);
    const domain = directoryOf(config).central?.domains.find(({ name }) => name === item.data.domain);
    if (!domain) return ledger.commit(domains.advance(item, { dueAt: null }));

    await warnOfSilence(services, domain, item.data.lastFileAt);
    const { pagesDigest, found } = await readAuthorities(services, domain, false);
    const ends = await warnOfEnds(services, id, MAILS.ofDomain({ name: domain.name }), found);
    // The pages seldom change, so the entries are read again for them, and not held in memory.
    const isCurrent = pagesDigest === item.data.pagesDigest;
    const published = isCurrent ? pagesDigest : (await readAuthorities(services, domain, true)).pagesDigest;
    const data = { pagesDigest: published, ends };
    await ledger.commit(domains.advance(item, { data, dueAt: after(now(), WATCH_EVERY) }));
  });
}

function readAuthorities(
  services: DirectoryServices,
  domain: Domain,
  writesPages: boolean,
): Promise<{ pagesDigest: string; found: End[] }> {
  const central = centralOf(services.config);
  const subtrees = domain.subtrees.map(Dn.parse);
  return using(services.connect(central.server), async (directory) => {
    const pages = new CaPages(services, domain, writesPages);
    const found: End[] = [];
    for await (const entry of authoritiesIn(directory, centralTarget(central), subtrees)) {
      found.push(...endsIn(String(entry.dn), entry.attributes, central));
      await pages.add(entry);
    }
    return { pagesDigest: await pages.finish(), found };
  });
}

async function warnOfSilence(
  services: DirectoryServices,
  domain: Domain,
  lastFileAt: string | undefined,
): Promise<void> {
  if (!isSilent(domain, lastFileAt, services.now())) return;
  const subject = MAILS.silentSubject({ domain: domain.name });
  services.log.warn(inEnglish(subject), { lastFileAt });
  const text = MAILS.silent({ at: lastFileAt ?? '', hours: domain.silentAfterHours });
  await reportToMonitoring(services, {
    topic: inEnglish(subject),
    about: domainId(domain.name),
    subject,
    text,
  });
}

import type { Item } from '../../shared/ledger/items.js';
import { need, retryOnConflict } from '../../shared/ledger/ledger.js';
import { after } from '../../shared/time.js';
import { type End, watches } from '../model.js';
import { MAILS } from '../phrases/mails.js';
import { directoryOf, subscriberTarget } from '../rules/targets.js';
import { endsIn, WATCH_EVERY } from '../rules/watch.js';
import { authoritiesIn } from './authorities.js';
import { type DirectoryServices, using } from './services.js';
import { openTarget } from './upload/open-target.js';
import { warnOfEnds } from './warn-of-ends.js';

/** After each CA file, and by the clock: warns of the CRLs and CA certificates that end in a subscriber's own directory. */
export function watchSubscription(services: DirectoryServices, { id }: Item): Promise<void> {
  const { config, ledger, now, premises } = services;
  return retryOnConflict(async () => {
    const item = await need(ledger, watches, id);
    const job = directoryOf(config).subscriptions.find(({ name }) => name === item.data.job);
    if (!job || job.onPremises !== Boolean(premises))
      return ledger.commit(watches.advance(item, { dueAt: null }));

    const target = subscriberTarget(job);
    const found: End[] = [];
    await using(openTarget(services, target), async (directory) => {
      for await (const { dn, attributes } of authoritiesIn(directory, target, target.roots))
        found.push(...endsIn(String(dn), attributes, job));
    });
    const ends = await warnOfEnds(services, id, MAILS.ofSubscription({ name: job.name }), found);
    await ledger.commit(watches.advance(item, { data: { ends }, dueAt: after(now(), WATCH_EVERY) }));
  });
}

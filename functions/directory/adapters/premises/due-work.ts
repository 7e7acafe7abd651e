import { after, MINUTE } from '../../../shared/time.js';
import { BASIC_ROUTES, type NoticeServices, type Routes } from '../../../shared/work/routes.js';
import { work } from '../../../shared/work/worker.js';
import { directory } from '../../index.js';
import { exportJobs, pullJobs } from '../../model.js';
import type { DirectoryServices } from '../../steps/services.js';

/** On premises there is no sweep and no queue: one process does what is due, kind by kind. */
export async function doDueWork(
  services: DirectoryServices & NoticeServices,
  { withJobs }: { withJobs: boolean },
): Promise<void> {
  const skipped = withJobs ? [] : [exportJobs.name, pullJobs.name];
  const routes: Routes<typeof services> = { ...directory.routes, ...BASIC_ROUTES };
  // Work that is due within a minute is done now. Otherwise it would wait a whole interval for cron's next start.
  for (const [kind, step] of Object.values(routes).flatMap((steps) => Object.entries(steps)))
    if (!skipped.includes(kind))
      for await (const page of services.ledger.dueBy(after(services.now(), MINUTE)))
        for (const { id, dueAt } of page.filter((due) => due.kind === kind))
          await work(services, { id, kind, deadline: dueAt }, 0, await step());
}

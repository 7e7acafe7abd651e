import * as z from 'zod';
import { finishBatch } from '../../shared/batches/finish.js';
import { runSeries, type SeriesStrategy, series } from '../../shared/batches/series.js';
import type { Item } from '../../shared/ledger/items.js';
import type { Procedure } from '../config/schema.js';
import { answers } from '../model.js';
import { procedureOf } from '../rules/inboxes.js';
import { SERIES_TYPES, type SeriesType } from '../rules/returns.js';
import { postingList } from './production/posting-list.js';
import { pullList } from './production/pull-list.js';
import { statusMessage } from './production/status-message.js';
import { lostList } from './returns/lost-list.js';
import { nokPackage, pzuPackage } from './returns/proof-packages.js';
import { remindOfConfirmation } from './returns/remind-of-confirmation.js';
import type { LettersServices } from './services.js';

const STRATEGIES: Record<SeriesType, (services: LettersServices, procedure: Procedure) => SeriesStrategy> = {
  pzu: pzuPackage,
  nok: nokPackage,
  lost: lostList,
  recall: pullList,
  posting: postingList,
};

/** Makes the next batch of a series: a PZU or NOK package, a list of lost proofs, or a list for the print shop. */
export function runDueSeries(services: LettersServices, item: Item): Promise<void> {
  const due = series.parse(item);
  const strategy = STRATEGIES[z.enum(SERIES_TYPES).parse(due.data.type)];
  return runSeries(services, due, strategy(services, procedureOf(services, due.data.owner)));
}

/** Works on a due answer: publishes a status message, or follows up a PZU package, which is due when unconfirmed. */
export function finishAnswer(services: LettersServices, item: Item): Promise<void> {
  const batch = answers.parse(item);
  return batch.data.type === 'status'
    ? finishBatch(services, answers, batch, statusMessage(services, batch))
    : remindOfConfirmation(services, batch);
}

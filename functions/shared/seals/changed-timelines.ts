import pMap from 'p-map';
import { ZodError } from 'zod';
import type { TimelineServices } from '../timelines/indexing.js';
import { AT_ONCE } from '../work/services.js';
import { headAt } from './chain.js';
import type { Leaf } from './store.js';

/** The IDs of the items whose timelines in the table are no longer what these leaves say, or have a further row from before `complete`. */
export async function changedTimelines(
  { timelines }: TimelineServices,
  leaves: Leaf[],
  complete = '',
): Promise<string[]> {
  const check = async ({ id, version, head }: Leaf): Promise<string[]> => {
    try {
      const rows = await timelines.rowsOf(id);
      const isBackdated = rows.some((row) => row.version > version && row.at < complete);
      return headAt(id, rows, version) === head && !isBackdated ? [] : [id];
    } catch (error) {
      // A row that was sealed could be read then.
      if (error instanceof ZodError) return [id];
      throw error;
    }
  };
  return (await pMap(leaves, check, AT_ONCE)).flat();
}

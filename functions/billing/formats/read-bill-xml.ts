import { readFragment } from '../../shared/xml.js';
import type { Row } from './bill-xml.js';

/** Reads back a run of whole records. The last run of a bill is followed by the end tag of its root. */
export function rowsIn(xml: Buffer): Row[] {
  const [run] = readFragment(`<run>${xml.toString('latin1')}`);
  return run?.children.map((record) => record.children.map(({ content }) => content)) ?? [];
}

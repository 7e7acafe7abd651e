import { Dn } from '../../shared/dn.js';
import type { Entry } from '../formats/attributes.js';
import type { Target } from '../rules/targets.js';
import { type Directory, ONE_BY_ONE } from './services.js';

/** The CAs and CDPs that a receiving directory has within these nodes, each once. */
export async function* authoritiesIn(
  directory: Directory,
  { classes }: Target,
  nodes: Dn[],
  attributes = ['*'],
): AsyncIterable<Entry> {
  const filter = `(|(objectClass=${classes.ca})(objectClass=cRLDistributionPoint))`;
  const seen = new Set<string>();
  for (const node of nodes) {
    if (!(await directory.read(node, ['objectClass']))) continue;
    for await (const entry of directory.search(node, filter, attributes, ONE_BY_ONE)) {
      const dn = Dn.parse(entry.dn);
      if (!seen.has(dn.key)) yield { ...entry, dn };
      seen.add(dn.key);
    }
  }
}

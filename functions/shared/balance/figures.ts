import * as z from 'zod';

export const figures = z.object({ received: z.int(), finished: z.int(), failed: z.int(), open: z.int() });
export type Figures = z.output<typeof figures>;
export const NO_FIGURES: Figures = { received: 0, finished: 0, failed: 0, open: 0 };

/** Figures by kind of item. */
export const figuresByKind = z.record(z.string(), figures);
export type FiguresByKind = z.output<typeof figuresByKind>;

export function sumOf(parts: FiguresByKind[]): FiguresByKind {
  const sums: FiguresByKind = {};
  for (const [kind, some] of parts.flatMap((part) => Object.entries(part))) {
    const sum = { ...NO_FIGURES, ...sums[kind] };
    for (const name of figures.keyof().options) sum[name] += some[name];
    sums[kind] = sum;
  }
  return sums;
}

/** A receipt without its item, an item without its receipt, or what `checkSeals` has found. */
export const discrepancy = z.object({
  id: z.string(),
  day: z.string(),
  lacks: z.enum(['item', 'receipt', 'timeline', 'seal']),
});
export type Discrepancy = z.output<typeof discrepancy>;
export const MOST_DISCREPANCIES = 100;

/** When each partner last sent something. */
export const lastHeard = z.record(z.string(), z.string());
export type LastHeard = z.output<typeof lastHeard>;

export function latestOf(parts: LastHeard[]): LastHeard {
  const oldestFirst = parts
    .flatMap((part) => Object.entries(part))
    .sort(([, a], [, b]) => a.localeCompare(b));
  return Object.fromEntries(oldestFirst);
}

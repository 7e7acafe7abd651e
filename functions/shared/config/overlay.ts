function isSection(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Lays settings over `base`. Sections merge, lists and values replace, and a heading with nothing under it changes nothing. */
export function overlay(base: unknown, top: unknown): unknown {
  if (top === null) return base ?? {};
  if (!isSection(top)) return top;
  const below = isSection(base) ? base : {};
  const merged = Object.entries(top).map(([key, value]) => [key, overlay(below[key], value)]);
  return { ...below, ...Object.fromEntries(merged) };
}

/** A list in consecutive parts of `size`. The last may be shorter. */
export function inPartsOf<T>(size: number, list: T[]): T[][] {
  return Array.from({ length: Math.ceil(list.length / size) }, (_, index) =>
    list.slice(index * size, (index + 1) * size),
  );
}

/** Splits a text so that each word that could be an item's ID is a piece of its own, at an odd index. */
export const splitAtIds = (text: string): string[] => text.split(/(\w[\w.-]{8,}\w)/);

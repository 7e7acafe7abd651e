// Makes the square Data Matrix codes of ISO 16022, up to 26 × 26 modules. It is hand-made because bwip-js takes 0.7 ms
// for each, which is more than a whole job with a mark on each sheet may take beside qpdf in docs/performance.md.

/** A matrix code: its modules row by row from the top, 1 for a dark one. */
export interface Modules {
  width: number;
  dark: ArrayLike<number>;
}

const SIZES = [
  { width: 10, data: 3, checks: 5 },
  { width: 12, data: 5, checks: 7 },
  { width: 14, data: 8, checks: 10 },
  { width: 16, data: 12, checks: 12 },
  { width: 18, data: 18, checks: 14 },
  { width: 20, data: 22, checks: 18 },
  { width: 22, data: 30, checks: 20 },
  { width: 24, data: 36, checks: 24 },
  { width: 26, data: 44, checks: 28 },
];
const CODEWORD = { pad: 129, twoDigits: 130, base256: 231 };

/** A code for ASCII text, in which two digits take the room of one letter. */
export function textMatrix(text: string): Modules {
  if (/\P{ASCII}/u.test(text)) throw new RangeError('the text of a Data Matrix must be ASCII');
  const parts = text.match(/\d\d|./gs) ?? [];
  return symbolOf(
    parts.map((part) => (part[1] ? CODEWORD.twoDigits + Number(part) : part.charCodeAt(0) + 1)),
  );
}

/** A code with all bytes in Base 256, so that its size depends on their number alone. */
export function binaryMatrix(bytes: Buffer): Modules {
  // Each byte is scrambled by its position among the codewords, of which the switch to Base 256 is the first.
  const scrambled = [bytes.length, ...bytes].map(
    (byte, index) => (byte + ((149 * (index + 2)) % 255) + 1) % 256,
  );
  return symbolOf([CODEWORD.base256, ...scrambled]);
}

function symbolOf(message: number[]): Modules {
  const symbol = SYMBOLS.find(({ data }) => message.length <= data);
  if (!symbol) throw new RangeError('too much for a Data Matrix of 26 × 26 modules');
  const { width, data, generator, blank, places } = symbol;
  const words = [...message];
  if (words.length < data) words.push(CODEWORD.pad);
  // Further padding is scrambled by its position.
  while (words.length < data) words.push(((CODEWORD.pad + ((149 * (words.length + 1)) % 253)) % 254) + 1);
  words.push(...checkWords(words, generator));
  const dark = blank.slice();
  places.forEach((place, bit) => {
    dark[place] = ((words[bit >> 3] ?? 0) >> (7 - (bit & 7))) & 1;
  });
  return { width, dark };
}

// The Reed-Solomon code works in the field of 256 elements with this polynomial.
const FIELD = 0x12d;
const POWERS = [1];
for (let last = 1; POWERS.length < 2 * 255; POWERS.push(last)) last = (last << 1) ^ (last & 0x80 ? FIELD : 0);
const LOGARITHMS = Array.from({ length: 256 }, (_, element) => POWERS.indexOf(element));

const times = (a: number, b: number): number =>
  a && b && (POWERS[(LOGARITHMS[a] ?? 0) + (LOGARITHMS[b] ?? 0)] ?? 0);

/** The coefficients of (x + 2)(x + 2²)…, from the highest down, without the leading 1. */
function generatorOf(checks: number): number[] {
  const multiplied = (product: number[], root: number): number[] =>
    [...product, 0].map((coefficient, index) => coefficient ^ times(product[index - 1] ?? 0, root));
  return POWERS.slice(1, checks + 1)
    .reduce(multiplied, [1])
    .slice(1);
}

function checkWords(words: number[], generator: number[]): Uint8Array {
  const rest = new Uint8Array(generator.length + 1);
  for (const word of words) {
    const factor = word ^ (rest[0] ?? 0);
    for (let at = 0; at < generator.length; at++)
      rest[at] = (rest[at + 1] ?? 0) ^ times(factor, generator[at] ?? 0);
  }
  return rest.subarray(0, -1);
}

/** The two solid and the two dotted edges, and the corner that the codewords of some sizes leave over. */
function blankOf(width: number): Uint8Array {
  const last = width - 1;
  return Uint8Array.from({ length: width ** 2 }, (_, index) => {
    const [row, column] = [Math.floor(index / width), index % width];
    const isSolid = column === 0 || row === last;
    const isDot = (row === 0 && column % 2 === 0) || (column === last && row % 2 === 1);
    return Number(isSolid || isDot || (row === column && row >= last - 2));
  });
}

// The rows and columns of a codeword's eight bits. The usual shape counts from its last bit. Those of the two corner
// shapes count from the top left, or if negative from the opposite edge.
const SHAPES = {
  usual: { rows: [-2, -2, -1, -1, -1, 0, 0, 0], columns: [-2, -1, -2, -1, 0, -2, -1, 0] },
  wideCorner: { rows: [-1, -1, -1, 0, 0, 1, 2, 3], columns: [0, 1, 2, -2, -1, -1, -1, -1] },
  tallCorner: { rows: [-3, -2, -1, 0, 0, 0, 0, 1], columns: [0, 0, 0, -4, -3, -2, -1, -1] },
};

/** The module of each bit. The codewords run in diagonals up and down, and what passes an edge comes in at the other. */
function placesOf(width: number): number[] {
  const side = width - 2;
  const places = new Set<number>();
  const moduleAt = (row: number, column: number): number => (row + 1) * width + column + 1;
  const wrapped = (row: number, column: number): number => {
    const shift = 4 - ((side + 4) % 8);
    if (row < 0) return wrapped(row + side, column + shift);
    return column < 0 ? wrapped(row + shift, column + side) : moduleAt(row, column);
  };
  const corner = ({ rows, columns }: typeof SHAPES.usual): void => {
    for (const [bit, row] of rows.entries())
      places.add(moduleAt((row + side) % side, ((columns[bit] ?? 0) + side) % side));
  };
  const usual = (row: number, column: number): void => {
    if (Math.min(row, column) < 0 || Math.max(row, column) >= side || places.has(moduleAt(row, column)))
      return;
    const { rows, columns } = SHAPES.usual;
    for (const [bit, up] of rows.entries()) places.add(wrapped(row + up, column + (columns[bit] ?? 0)));
  };
  for (let [row, column] = [4, 0]; row < side || column < side; [row, column] = [row + 3, column + 1]) {
    if (row === side && column === 0) corner(SHAPES.wideCorner);
    if (row === side - 2 && column === 0 && side % 4 !== 0) corner(SHAPES.tallCorner);
    do {
      usual(row, column);
      [row, column] = [row - 2, column + 2];
    } while (row >= 0 && column < side);
    [row, column] = [row + 1, column + 3];
    do {
      usual(row, column);
      [row, column] = [row + 2, column - 2];
    } while (row < side && column >= 0);
  }
  return [...places];
}

const SYMBOLS = SIZES.map(({ width, data, checks }) => ({
  width,
  data,
  generator: generatorOf(checks),
  blank: blankOf(width),
  places: placesOf(width),
}));

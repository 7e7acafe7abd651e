/** For processes that run many tests: they collect garbage less often, and so take more memory and less time. */
export const V8_FLAGS = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--heap-growing-percent=200',
  '--no-flush-bytecode',
];

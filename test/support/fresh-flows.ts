// A flow's servers are started when it is imported, and end with the test file. So the next file must import it anew.
// The product's code stays loaded, since Node holds that and not Vitest.
import { afterAll, vi } from 'vitest';

afterAll(() => vi.resetModules());

// scrypt is slow by design, and the steps' tests make and check hundreds of passwords. For those it runs at a thousandth
// of its cost. The unit tests and the deployed functions run it in full.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

crypto.scrypt = (password, salt, length, options, done) =>
  done(null, crypto.scryptSync(password, salt, length, { ...options, N: options.N / 1024 }));
syncBuiltinESMExports();

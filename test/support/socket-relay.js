// Passes connections on: each argument is `FROM>TO`, and each of those a port on loopback or a Unix socket's path.
// It is a process of its own, so that it can run in another network namespace, and while a test waits for a client.
import { connect, createServer } from 'node:net';

const address = (text) => (Number(text) ? { host: '127.0.0.1', port: Number(text) } : { path: text });

for (const [from, to] of process.argv.slice(2).map((pair) => pair.split('>').map(address))) {
  createServer({ noDelay: true }, (near) => {
    const far = connect({ ...to, noDelay: true });
    const cut = () => [near, far].map((socket) => socket.destroy());
    near.on('error', cut).pipe(far).on('error', cut).pipe(near);
  }).listen(from);
}
process.stdin.on('end', () => process.exit()).resume();

import type { ExchangeCli } from '../../cli/command.js';

const client = () => import('./client.js');
const operator = () => import('./operator.js');

export const deliveryCli: ExchangeCli = {
  description: 'electronic delivery in Austria, as MOA-ZS',
  commands: {
    send: client,
    status: client,
    seal: () => import('./seal.js'),
    verify: () => import('./verify.js'),
    password: operator,
    'signing-request': operator,
    retry: operator,
    cancel: operator,
  },
  demo: () => import('./demo.js'),
  smoke: () => import('./smoke.js'),
};

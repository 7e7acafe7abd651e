import { expect, test } from 'vitest';
import { parseConfig } from '../../../../functions/exchanges.js';
import { MAIL } from '../../../support/step-by-step.js';

const service = { url: 'https://service.example.org/' };
const sender = { name: 'Amt', street: 'Gasse', building: '1', postalCode: '1010', municipality: 'Wien' };
const profile = (settings = {}) => ({
  profiles: { app: { sender, notify: { soap: service }, ...settings } },
});

function parse(settings) {
  const delivery = { zustellkopf: service, servers: { zd: service }, ...profile(), ...settings };
  return parseConfig(JSON.stringify({ mail: MAIL, production: true, delivery }), 'f');
}

test.each([
  [{ zustellkopf: { url: 'http://service.example.org/' } }, 'zustellkopf.url: must use https in production'],
  [{ keyGroups: { Amt: { by: 'moa-ss' } } }, 'Amt: needs the section "moaSs"'],
  [{ keyGroups: { Amt: { by: 'kms' } } }, 'Amt: needs "secret"'],
  [{ preferredServers: ['other'] }, 'other is not in delivery.servers'],
  [{ servers: {} }, 'needs at least one delivery server'],
  [profile({ keyGroups: ['Amt'] }), 'Amt is not in delivery.keyGroups'],
  [profile({ notify: {} }), 'app.notify: needs "soap" or "mail"'],
  [profile({ referenceHosts: ['https://files.example.org'] }), 'must be a host such as'],
])('a wrong setting is named (%#)', (settings, message) => {
  expect(() => parse(settings)).toThrow(message);
});

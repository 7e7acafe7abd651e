import { Hono } from 'hono';
import { takeBalance, updateBalance } from '../../balance/balance.js';
import { pause, resume } from '../../operations/pausing.js';
import { statusOf } from '../../operations/status.js';
import { atField, type FieldErrors } from '../../web/forms/errors.js';
import type { FormValues } from '../../web/forms/values.js';
import { exchangeId } from '../../work/pauses.js';
import { type ConsoleEnv, clientAt, demandRole, found, PAGE_SIZE, type View } from '../context.js';
import { exchangePage, overviewPage } from '../pages/overview.js';
import { submitAction } from '../submit.js';

const partnerIn = (form: FormValues): string => form.get('partner').trim();

/** The whole exchange must be asked for. An empty field does not mean it, since Enter sends a form that is half filled. */
function pauseErrors({ t }: View, form: FormValues): FieldErrors {
  if (Boolean(partnerIn(form)) !== form.has('all')) return {};
  return {
    partner: t(
      'Either name a partner, or tick the whole exchange.',
      'Nennen Sie entweder einen Partner, oder kreuzen Sie den ganzen Austausch an.',
    ),
  };
}

export const exchangeRoutes = new Hono<ConsoleEnv>()
  .get('/', async (context) => {
    const { view } = context.var;
    return context.html(overviewPage(view, await Promise.all(view.clients.map(statusOf))));
  })
  .post('/balance', async (context) => {
    const { view } = context.var;
    const own = view.clients.filter((client) => view.hasRole('operator', client));
    if (own.length === 0) demandRole(view, 'operator', found(view.clients[0]));
    // The hosted console has no time to count more than what has changed.
    await Promise.all(own.map((client) => (view.visitor ? updateBalance(client) : takeBalance(client))));
    return context.redirect('/', 303);
  })
  .get('/exchanges/:exchange', async (context) => {
    const client = clientAt(context);
    const [status, timeline] = await Promise.all([
      statusOf(client),
      client.ledger.timeline(exchangeId(client.exchange)),
    ]);
    return context.html(exchangePage(context.var.view, status, timeline.slice(-PAGE_SIZE)));
  })
  .post('/exchanges/:exchange/pause', (context) => {
    const client = clientAt(context);
    return submitAction(context, client, {
      page: `/exchanges/${client.exchange}`,
      role: 'operator',
      check: (form) => pauseErrors(context.var.view, form),
      act: (reason, form) =>
        pause(client, partnerIn(form), reason).catch(atField(partnerIn(form) ? 'partner' : 'all')),
    });
  })
  .post('/exchanges/:exchange/resume', (context) => {
    const client = clientAt(context);
    return submitAction(context, client, {
      page: `/exchanges/${client.exchange}`,
      role: 'operator',
      act: (reason, form) => resume(client, partnerIn(form), reason),
    });
  });

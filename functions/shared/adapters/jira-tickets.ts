import { json, text } from 'node:stream/consumers';
import * as z from 'zod';
import type { ProxyConfig } from '../config/hosting.js';
import type { JiraConfig } from '../config/schema.js';
import { ConfigError, PoststelleError } from '../errors.js';
import { type Channels, UnsendableError } from '../notices/send.js';
import { REFUSALS } from '../phrases/refusals.js';
import type { Secrets } from '../storage.js';
import { excerpt } from '../text.js';
import { SECOND } from '../time.js';
import { callHttp } from './http.js';

// Jira takes 32,767 characters in a text field. The rest is room for the markup around our text.
const LONGEST_TEXT = 32_000;

/** Opens tickets through version 2 of the REST API, which both Jira Cloud and Data Center have. */
export function jiraTickets(
  jira: JiraConfig | undefined,
  secrets: Secrets,
  proxy?: ProxyConfig,
): Channels['jira'] {
  return async ({ id, subject, text }) => {
    if (!jira) throw new UnsendableError(REFUSALS.jiraGone);
    const fields = {
      project: { key: jira.project },
      issuetype: { name: jira.issueType },
      summary: subject,
      description: noFormatBlock(text),
      labels: ['poststelle', id],
    };
    const answer = await callJira({ jira, secrets, proxy }, 'issue', { fields });
    return z.object({ key: z.string() }).parse(answer).key;
  };
}

/** Throws unless our login sees the project, and the project has our type of issue. */
export async function tryJira(jira: JiraConfig, secrets: Secrets, proxy?: ProxyConfig): Promise<void> {
  const project = z.object({ issueTypes: z.object({ name: z.string() }).array() });
  const { issueTypes } = project.parse(await callJira({ jira, secrets, proxy }, `project/${jira.project}`));
  if (!issueTypes.some(({ name }) => name === jira.issueType))
    throw new ConfigError(`it has no issue type ${jira.issueType}`);
}

/** A GET, or with `posted` a POST. */
async function callJira(
  { jira, secrets, proxy }: { jira: JiraConfig; secrets: Secrets; proxy: ProxyConfig | undefined },
  path: string,
  posted?: object,
): Promise<unknown> {
  const { status, body } = await callHttp(new URL(`${jira.url.replace(/\/+$/, '')}/rest/api/2/${path}`), {
    method: posted ? 'POST' : 'GET',
    headers: {
      authorization: authorization(await secrets.read(jira.credentials)),
      accept: 'application/json',
      'content-type': 'application/json',
      'user-agent': 'Poststelle',
    },
    body: posted && Buffer.from(JSON.stringify(posted)),
    ca: jira.trust,
    proxy,
    signal: AbortSignal.timeout(20 * SECOND),
    noAnswer: (why) => new PoststelleError(REFUSALS.jiraSilent({ why })),
  });
  if (status >= 200 && status < 300) return json(body);
  const refusal = REFUSALS.jiraRefuses({ status, answer: excerpt(await text(body), 300) });
  throw status === 400 ? new UnsendableError(refusal) : new PoststelleError(refusal);
}

function authorization(secret: string): string {
  return secret.includes(':') ? `Basic ${Buffer.from(secret).toString('base64')}` : `Bearer ${secret}`;
}

/** Wraps a ticket's text in {noformat}, so that Jira does not read a partner's file names as wiki markup. */
function noFormatBlock(text: string): string {
  const inert = text.replace(/\{(?=noformat)/gi, '{ ');
  const shown =
    inert.length > LONGEST_TEXT ? `${inert.slice(0, LONGEST_TEXT)}\n[cut: too long for Jira]` : inert;
  return `{noformat}\n${shown}\n{noformat}`;
}

import {
  CloudWatchLogsClient,
  paginateDescribeLogGroups,
  paginateFilterLogEvents,
} from '@aws-sdk/client-cloudwatch-logs';

/** All that the deployed functions have written to CloudWatch since then, their crashes included. */
export async function linesLoggedSince(startTime, logGroupNamePrefix?) {
  const client = new CloudWatchLogsClient();
  const lines = [];
  for await (const { logGroups } of paginateDescribeLogGroups({ client }, { logGroupNamePrefix }))
    for (const { logGroupName } of logGroups)
      for (const { message } of await eventsOf(client, logGroupName, startTime)) lines.push(message);
  return lines;
}

// MiniStack ends its answer at 10,000 events and names no next page, so the rest is asked for by time.
async function eventsOf(client, logGroupName, startTime) {
  const events = [];
  for await (const page of paginateFilterLogEvents({ client }, { logGroupName, startTime }))
    events.push(...page.events);
  if (events.length < 10_000) return events;
  const last = events.at(-1).timestamp;
  return events
    .filter(({ timestamp }) => timestamp < last)
    .concat(await eventsOf(client, logGroupName, last));
}

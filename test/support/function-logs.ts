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
      for await (const { events } of paginateFilterLogEvents({ client }, { logGroupName, startTime }))
        lines.push(...events.map(({ message }) => message));
  return lines;
}

import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { SQSClient } from '@aws-sdk/client-sqs';
import * as z from 'zod';
import { stackName } from '../config/names.js';
import type { Config } from '../config/schema.js';
import { type Check, checkSchema } from '../doctor/check.js';
import { messageOf, PoststelleError } from '../errors.js';
import { type SweepRequest, type SweepResult, sweepResult } from '../work/sweep.js';
import { OUTPUT_NAME, type Resources, resourcesSchema } from '../work/wiring.js';
import { messagesIn } from './sqs-queues.js';

/** Lets the CLI and the local stack read a deployed stage's stack outputs and invoke its functions. */
export class Deployment {
  private readonly resourcesByExchange = new Map<string, Resources>();
  private readonly lambda = new LambdaClient();
  private readonly sqs = new SQSClient();

  constructor(private readonly config: Config) {}

  async resources(exchange: string): Promise<Resources> {
    const resources =
      this.resourcesByExchange.get(exchange) ??
      resourcesSchema.parse(JSON.parse(await stackOutput(stackName(this.config, exchange), OUTPUT_NAME)));
    this.resourcesByExchange.set(exchange, resources);
    return resources;
  }

  async sweep(exchange: string, request: SweepRequest): Promise<SweepResult> {
    const { sweepFunction } = await this.resources(exchange);
    return sweepResult.parse(await this.invoke(sweepFunction, request, 'the sweep'));
  }

  /** Invokes the exchange's doctor function, if it has one, which tries its keys and servers from inside AWS. */
  async runDoctor(exchange: string): Promise<Check[]> {
    const { doctorFunction } = await this.resources(exchange);
    if (!doctorFunction) return [];
    return checkSchema.array().parse(await this.invoke(doctorFunction, {}, 'the doctor'));
  }

  /** How many messages are waiting or being worked on, in all queues of the exchange. */
  async backlog(exchange: string): Promise<number> {
    let total = 0;
    for (const { url } of Object.values((await this.resources(exchange)).queues))
      total += await messagesIn(this.sqs, url);
    return total;
  }

  private async invoke(FunctionName: string, request: object, what: string): Promise<unknown> {
    const Payload = JSON.stringify(request);
    const reply = await this.lambda.send(new InvokeCommand({ FunctionName, Payload }));
    const answer: unknown = JSON.parse(reply.Payload?.transformToString() ?? '{}');
    if (!reply.FunctionError) return answer;
    const why = z.object({ errorMessage: z.string() }).safeParse(answer).data?.errorMessage;
    throw new PoststelleError(`${what} failed: ${why}`);
  }
}

export async function stackOutput(StackName: string, name: string): Promise<string> {
  const { Stacks } = await new CloudFormationClient()
    .send(new DescribeStacksCommand({ StackName }))
    .catch((cause: unknown) => {
      throw new PoststelleError(`cannot read the stack ${StackName}: ${messageOf(cause)}`, { cause });
    });
  const output = Stacks?.[0]?.Outputs?.find(({ OutputKey }) => OutputKey === name)?.OutputValue;
  if (!output) throw new PoststelleError(`the stack ${StackName} is not fully deployed`);
  return output;
}

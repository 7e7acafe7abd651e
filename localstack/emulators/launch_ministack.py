"""Starts the pinned MiniStack, with the corrections that our stacks need."""

import functools
import gc
import json
import os
import signal
import threading
import time
import types
import zipfile
import zlib
from urllib.parse import parse_qs

import asyncssh
import uvicorn
from ministack import app
from ministack.core import iam_actions, iam_evaluator, lambda_runtime
from ministack.services import apigateway_v1, dynamodb, eventbridge, kms, lambda_svc, s3, ses, transfer


def end_with_parent() -> None:
    """Ends MiniStack and its Lambda workers when the supervisor closes our standard input, or dies."""
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


# Our buckets and queues, and the CDK's own, refuse all but TLS. Here, loopback counts as TLS.
pin_origin = app.pin_request_origin
app.pin_request_origin = lambda address, _secure: pin_origin(address, True)

# On AWS, sqs:SendMessage allows batches too, and there is no action named sqs:SendMessageBatch.
action_of = iam_actions.extract_iam_action


def corrected_action_of(*request: object) -> str | None:
    action = action_of(*request)
    return "sqs:SendMessage" if action == "sqs:SendMessageBatch" else action


iam_actions.extract_iam_action = corrected_action_of

# SES authorizes a mail by its sender: as the resource, and as the condition key ses:FromAddress.
resource_of = iam_actions.extract_resource_arn
context_of = iam_actions.request_tag_context


def sender_of(service: str, body: bytes) -> str | None:
    return parse_qs(body.decode()).get("Source", [None])[0] if service == "ses" else None


def corrected_resource_of(service, method, path, headers, body, query, region, account):
    if sender := sender_of(service, body):
        return f"arn:aws:ses:{region}:{account}:identity/{sender}"
    # KMS authorizes a request by its key, also where an alias names that.
    if service == "kms" and (key := kms._resolve_key(json.loads(body or "{}").get("KeyId"))):
        return key["Arn"]
    return resource_of(service, method, path, headers, body, query, region, account)


def corrected_context_of(service, action, body, query):
    sender = sender_of(service, body)
    return context_of(service, action, body, query) | ({"ses:FromAddress": sender} if sender else {})


iam_actions.extract_resource_arn = corrected_resource_of
iam_actions.request_tag_context = corrected_context_of

# With "*/*" as a binary media type, we take API Gateway to decode an answer also for a client that sends no Accept.
matches = apigateway_v1._media_type_matches
apigateway_v1._media_type_matches = lambda given, binary: matches(given or "application/json", binary)

# SES publishes a bounce to a configuration set's event bus. Its mailbox simulator has an address that always bounces.
send_raw_email = ses._send_raw_email


def send_and_bounce(params):
    answer = send_raw_email(params)
    mail_set = ses._p(params, "ConfigurationSetName")
    if mail_set and "bounce@simulator.amazonses.com" in ses._collect_list(params, "Destinations.member"):
        tag = {ses._p(params, "Tags.member.1.Name"): [ses._p(params, "Tags.member.1.Value")]}
        detail = {"eventType": "Bounce", "mail": {"tags": {"ses:configuration-set": [mail_set], **tag}}}
        event = {"Source": "aws.ses", "DetailType": "Email Bounced", "Detail": json.dumps(detail)}
        eventbridge._put_events({"Entries": [event]}, allow_aws_source=True)
    return answer


ses._send_raw_email = send_and_bounce

# A file that comes over SFTP causes an event, as any other that is put into S3.
put_over_sftp = transfer._sftp_s3_put_object


def put_with_event(account: str, bucket: str, key: str, body: bytes) -> None:
    put_over_sftp(account, bucket, key, body)
    s3._fire_s3_event_async(bucket, key, "s3:ObjectCreated:Put", size=len(body))


transfer._sftp_s3_put_object = put_with_event

# Its SFTP listener needs an empty object for each folder. An event for those would only start functions that find nothing.
fire_event = s3._fire_s3_event_async
s3._fire_s3_event_async = lambda bucket, key, *rest, **named: key.endswith("/") or fire_event(bucket, key, *rest, **named)

# The supervisor sweeps after a change. It reads the name of each table that is written to from this descriptor.
WRITES = 3
set_item = dynamodb._set_item
reported_at: dict[str, float] = {}


def set_and_report(table, *row):
    name, now = table["TableName"], time.monotonic()
    if now - reported_at.get(name, 0) > 0.2:
        reported_at[name] = now
        os.write(WRITES, f"{name}\n".encode())
    return set_item(table, *row)


dynamodb._set_item = set_and_report


class SharedCode(zipfile.ZipFile):
    """It unpacks a function's code for each worker. An exchange's functions have the same code, so all link to one copy."""

    unpacking = threading.Lock()

    def extractall(self, path):
        contents = repr([(file.filename, file.CRC) for file in self.infolist()])
        shared = os.path.abspath(f"code-{zlib.crc32(contents.encode())}")
        with self.unpacking:
            if not os.path.exists(shared):
                super().extractall(shared)
        os.rmdir(path)
        os.symlink(shared, path)


lambda_runtime.zipfile = types.SimpleNamespace(**vars(zipfile) | {"ZipFile": SharedCode})

# It parses the same policies and conditions for each request.
parse_policy = iam_evaluator.parse_policy_document
parse_policy_text = functools.cache(parse_policy)
iam_evaluator.parse_policy_document = lambda doc: (parse_policy_text if isinstance(doc, str) else parse_policy)(doc)
dynamodb._condition_syntax_error = functools.cache(dynamodb._condition_syntax_error)

# It serves one request at a time, so more workers for a queue mostly add their starts. A second joins one that falls behind.
LONG_WAIT_SECONDS = 10
limit_of = lambda_svc._sqs_esm_concurrency


def few_workers(mapping, function, config, queue):
    messages = queue["messages"]
    is_behind = messages and time.time() - messages[0]["sent_at"] > LONG_WAIT_SECONDS
    return min(limit_of(mapping, function, config, queue), 2 if is_behind else 1)


lambda_svc._sqs_esm_concurrency = few_workers

# All its data lives in memory, and Python's default would search that for garbage after every few requests.
gc.set_threshold(50_000, 20, 100)

# Clients pin the SFTP host key, so it must be known before the deploy.
transfer._sftp_host_key = asyncssh.read_private_key(os.environ["POSTSTELLE_SFTP_HOST_KEY"])

threading.Thread(target=end_with_parent, daemon=True).start()

# With uvicorn in the place of MiniStack's own web server, a small request takes a sixth less of the processor.
uvicorn.run(
    app.app,
    host=os.environ["BIND_HOST"],
    port=int(os.environ["GATEWAY_PORT"]),
    # httptools would be faster, but loses the body of a request that offers HTTP/2, as Java's client does.
    http="h11",
    # It keeps a request's caller in context variables, which the next request on the connection must not inherit.
    reset_contextvars=True,
    # It reads and sets these headers itself.
    proxy_headers=False,
    server_header=False,
    date_header=False,
    timeout_keep_alive=75,
    access_log=False,
)

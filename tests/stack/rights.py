"""A pytest plugin: every AWS call that a handler makes, in any test, must be one that its function's role allows."""

import json
import os
from pathlib import Path

import pytest

from tests.stack.template import allows, zip_functions

RESOURCES = {
    "dynamodb": "Table",
    "s3": "Bucket",
    "sqs": "Queue",
    "kms": "Key",
    "secretsmanager": "Settings",
    "lambda": "BrowserFunction",
}
ACTIONS = {
    "SendMessageBatch": "SendMessage",
    "Invoke": "InvokeFunction",
    "HeadObject": "GetObject",
    "ListObjectsV2": "ListBucket",
}


def recording(file):
    """The environment in which a process records to `file`."""
    file.touch()
    return {
        "AWS_CALLS_FILE": str(file),
        "BOTOCORE_EXPERIMENTAL__PLUGINS": "recorder=aws_recorder",
        "PYTHONPATH": os.pathsep.join([os.environ["PYTHONPATH"], str(Path(__file__).parent / "recorder")]),
    }


def needs(file):
    """The (handler, action, resource) of each recorded call."""
    needed = set()
    for handler, service, operation, blob in map(json.loads, set(file.read_text().splitlines())):
        resource = f"Bucket/{blob}" if blob else RESOURCES.get(service, service)
        needed.add((handler, f"{service}:{ACTIONS.get(operation, operation)}", resource))
    return needed


def denied(needed):
    functions = {one["Handler"]: one for one in zip_functions().values()} if needed else {}
    return sorted(need for need in needed if not allows(functions[need[0]], *need[1:]))


@pytest.fixture(scope="session", autouse=True)
def _calls_stay_within_each_role(tmp_path_factory):
    file = tmp_path_factory.mktemp("aws") / "calls.ndjson"
    os.environ |= recording(file)
    yield
    missing = denied(needs(file))
    assert not missing, f"template.yaml does not allow these calls, which tests of this run made: {missing}"

"""What AWS would bill, at us-east-1's list prices for arm64, with no free tier."""

import math
import re
from collections import Counter
from typing import Any

import boto3

PRICES = {
    "Lambda GB-seconds": 0.0000133,
    "Lambda calls": 0.20e-6,
    "gateway calls": 3.50e-6,
    "DynamoDB write units": 0.625e-6,
    "DynamoDB read units": 0.125e-6,
    "S3 PUTs": 0.005e-3,
    "S3 GETs": 0.0004e-3,
    "S3 GB-months": 0.023,
    "SQS calls": 0.40e-6,
    "KMS calls": 3e-6,
    "egress GB": 0.09,
    "log GB": 0.50,
}

used: Counter[str] = Counter()


class Meter:
    """Counts what DynamoDB, S3, SQS and KMS would bill for each call that boto3 makes."""

    def __init__(self) -> None:
        # DynamoDB bills a write by the size of the whole item, so this keeps every attribute's size.
        self._items: dict[str, dict[str, int]] = {}
        boto3.setup_default_session()
        boto3.DEFAULT_SESSION.events.register("provide-client-params", self._before)
        boto3.DEFAULT_SESSION.events.register("after-call.dynamodb", self._after_read)

    def _before(self, params: dict[str, Any], model: Any, **_: object) -> None:
        match model.service_model.service_name, model.name:
            case "dynamodb", "UpdateItem":
                used["DynamoDB write units"] += self._write_units(params)
            case "dynamodb", "TransactWriteItems":
                changes = [change for item in params["TransactItems"] for change in item.values()]
                used["DynamoDB write units"] += 2 * sum(map(self._write_units, changes))
            case "s3", "PutObject":
                used.update({"S3 PUTs": 1, "S3 GB-months": len(params["Body"]) / 1e9 * 35 / 30})
            case "s3", "GetObject":
                used["S3 GETs"] += 1
            case "sqs", _:
                used["SQS calls"] += 1
            case "kms", _:
                used["KMS calls"] += 1

    def _write_units(self, change: dict[str, Any]) -> int:
        item = self._items.setdefault(str(change["Key"]), {"key": _size(change["Key"])})
        before, names = sum(item.values()), change.get("ExpressionAttributeNames", {})
        for name, value in re.findall(r"(#n\d+)(?: = | )?(:v\d+)?", change.get("UpdateExpression", "")):
            item[names[name]] = _size({names[name]: change["ExpressionAttributeValues"][value]}) if value else 0
        return math.ceil(max(before, sum(item.values())) / 1024)

    def _after_read(self, parsed: dict[str, Any], model: Any, **_: object) -> None:
        if model.name in ("GetItem", "Query"):
            size = sum(map(_size, parsed.get("Items", [parsed.get("Item", {})])))
            used["DynamoDB read units"] += max(1, math.ceil(size / 4096))


def _size(item: dict[str, dict[str, Any]]) -> int:
    return sum(len(name) + len(value) for name, typed in item.items() for value in typed.values())

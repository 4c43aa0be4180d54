"""boto3 clients, and their errors told apart: an outage, an overload, a wrong set-up, or a fault of ours."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
from botocore import exceptions
from botocore.config import Config

from pagehaul.storage.ports import StoreBusy, StoreError, StoreUnavailable

_THROTTLED = {
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "RequestThrottled",
    "SlowDown",
    "ThrottlingException",
}
_MISCONFIGURED = {
    "AccessDenied",
    "AccessDeniedException",
    "ExpiredTokenException",
    "NoSuchBucket",
    "ResourceNotFoundException",
    "UnrecognizedClientException",
}
_session = threading.Lock()
"""boto3's clients are thread-safe, but making one is not."""


def client(service: str, **config: Any) -> Any:
    """The defaults notice an outage within seconds, and let a worker's threads share the client."""
    defaults: dict[str, Any] = {
        "connect_timeout": 1,
        "read_timeout": 3,
        "retries": {"mode": "standard", "total_max_attempts": 2},
        "max_pool_connections": 64,
        "tcp_keepalive": True,
    }
    with _session, store_errors():
        return boto3.client(service, config=Config(**defaults | config))  # type: ignore[call-overload]


@contextmanager
def store_errors() -> Iterator[None]:
    try:
        yield
    except (exceptions.ConnectionError, exceptions.HTTPClientError) as error:
        raise StoreUnavailable(type(error).__name__) from error
    except (exceptions.NoCredentialsError, exceptions.NoRegionError, exceptions.ProfileNotFound) as error:
        raise StoreError(str(error)) from error
    except exceptions.ClientError as error:
        code = error.response.get("Error", {}).get("Code", "")
        if code in _THROTTLED:
            raise StoreBusy(code) from error
        if error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) >= 500:
            raise StoreUnavailable(code) from error
        if code in _MISCONFIGURED:
            raise StoreError(str(error)) from error
        raise

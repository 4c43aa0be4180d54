"""Blobs in S3."""

from pagehaul.storage.aws import client, store_errors

_URL_SECONDS = 3600


class S3Blobs:
    def __init__(self, bucket: str) -> None:
        self._bucket = bucket
        # Signed for the regional address: the global one redirects for a new bucket, which breaks the signature.
        self._s3 = client("s3", read_timeout=10, signature_version="s3v4", s3={"addressing_style": "virtual"})

    def put(self, name: str, data: bytes) -> None:
        with store_errors():
            self._s3.put_object(Bucket=self._bucket, Key=name, Body=data)

    def get(self, name: str) -> bytes | None:
        with store_errors():
            try:
                data: bytes = self._s3.get_object(Bucket=self._bucket, Key=name)["Body"].read()
            except self._s3.exceptions.NoSuchKey:
                return None
        return data

    def delete(self, name: str) -> None:
        with store_errors():
            self._s3.delete_object(Bucket=self._bucket, Key=name)

    def names(self, prefix: str) -> list[str]:
        pages = self._s3.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=prefix)
        with store_errors():
            return [blob["Key"] for page in pages for blob in page.get("Contents", [])]

    def upload_url(self, name: str) -> str:
        return self._presign("put_object", name)

    def download_url(self, name: str) -> str:
        return self._presign("get_object", name)

    def _presign(self, operation: str, name: str) -> str:
        return str(self._s3.generate_presigned_url(operation, {"Bucket": self._bucket, "Key": name}, _URL_SECONDS))

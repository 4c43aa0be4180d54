"""Everything in an engine's blob store."""

import boto3


def blob_names(engine):
    if aws := engine.settings.aws:
        return [blob.key for blob in boto3.resource("s3").Bucket(aws.bucket).objects.all()]
    folder = engine.settings.data / "blobs"
    return [str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()]

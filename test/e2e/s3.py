"""s3.py CODE: runs Python with an S3 client, made from the variables that a bucket claim's pod gets."""

import os
import sys
from collections.abc import Callable

import boto3
import botocore.config
import botocore.exceptions

s3 = boto3.client(
    "s3",
    endpoint_url=os.environ.get("ENDPOINT") or f"http://{os.environ['BUCKET_HOST']}:{os.environ['BUCKET_PORT']}",
    region_name=os.environ.get("BUCKET_REGION") or "us-east-1",
    config=botocore.config.Config(retries={"total_max_attempts": 1}, request_checksum_calculation="when_required"),
)


def get(bucket: str, key: str) -> str:
    return str(s3.get_object(Bucket=bucket, Key=key)["Body"].read().decode())


def refusal(call: Callable[[], object]) -> str:
    """The code of the error that a call ends with, or "allowed"."""
    try:
        call()
    except botocore.exceptions.ClientError as error:
        return str(error.response["Error"]["Code"])
    return "allowed"


exec(sys.argv[1])

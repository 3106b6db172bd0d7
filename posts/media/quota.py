"""The limit on an account's unpublished bytes: its uploads, and their cleaned copies."""

from django.conf import settings
from django.db.models import Sum

from accounts import queries as accounts
from core.errors import Conflict
from posts.models import MediaFile, Upload


def check(owner: int, size: int, *, field: str) -> None:
    """Refuse that many more bytes. Add their row in the same transaction."""
    if not (quota := settings.FEEDSITE_UPLOAD_QUOTA_MB * 2**20):
        return
    accounts.lock(owner)
    uploads = Upload.objects.filter(owner_id=owner, used=False)
    copies = MediaFile.objects.filter(owner_id=owner, post=None)
    held = sum(rows.aggregate(sum=Sum("size", default=0))["sum"] for rows in (uploads, copies))
    if held + size > quota:
        detail = (
            f"An account may hold {quota:,} bytes of unpublished uploads. This one holds {held:,} "
            f"and needs {size:,} more. Publish some, or wait until they are removed."
        )
        raise Conflict("upload_quota_exceeded", detail, field=field)

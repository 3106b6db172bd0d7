"""This app's part of erasure and of both exports."""

from django.db.models import F

from accounts import erasure, personal_data, site_export
from accounts.models import Account
from accounts.personal_data import Batches, Dated, Field, in_batches
from accounts.site_export import Table
from moderation.actions import delete_reports
from moderation.models import AuditEntry, Case, Report, StruckTag
from posts import versions


class ExportedReport(Dated):
    post_id: str | None
    account_id: str
    reason: str


def _reports(me: Account) -> Batches:
    made = Report.objects.filter(reporter_id=me.id)
    about = {"post": F("case__post"), "account": F("case__account__handle")}
    for batch in in_batches(made.values("id", "reason", "created_at", **about), "id"):
        yield [
            {
                "created_at": row["created_at"],
                "post_id": row["post"] and str(row["post"]),
                "account_id": row["account"],
                "reason": row["reason"],
            }
            for row in batch
        ]


versions.keep_if.append(lambda post: Case.objects.filter(post=post).exists())
erasure.last_steps.append(delete_reports)
personal_data.fields["reports"] = Field(list[ExportedReport], _reports)
site_export.TABLES += [
    Table("cases", Case, derived=("urgency",), added_later=("closed",)),
    Table("reports", Report, added_later=("post_version",)),
    Table("audit_log", AuditEntry, added_later=("tag",)),
    Table("struck_tags", StruckTag, is_optional=True),
]

"""This app's part of erasure and of both exports."""

from accounts import erasure, site_export
from accounts.site_export import Table
from ranking import affinity, viewer_store
from ranking.models import Activity, Affinity, Ranker

erasure.delete_rows(Affinity, "viewer")
erasure.delete_rows(Activity, "account")
erasure.last_steps.append(lambda account: viewer_store.drop([account]))

site_export.TABLES.append(Table("rankers", Ranker))
site_export.after_import.append(lambda _: affinity.request_full_recount())

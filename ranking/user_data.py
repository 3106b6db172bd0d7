"""This app's part of erasure and of both exports."""

from django.db import transaction

from accounts import erasure, site_export
from accounts.site_export import Table
from ranking import affinity, similar_accounts, viewer_store
from ranking.models import Activity, Affinity, ChangedAccount, PartnerList, Ranker


def _remove_from_partners(account: int) -> int:
    viewers = similar_accounts.remove(account)
    transaction.on_commit(lambda: viewer_store.drop(viewers))
    return len(viewers)


erasure.delete_rows(Affinity, "viewer")
erasure.delete_rows(Activity, "account")
erasure.delete_rows(ChangedAccount, "account")
erasure.delete_rows(PartnerList, "account")
erasure.batch_steps.append(_remove_from_partners)
erasure.last_steps.append(lambda account: viewer_store.drop([account]))

site_export.TABLES.append(Table("rankers", Ranker, added_later=("feed", "won", "against_default")))
site_export.after_import.append(lambda _: affinity.request_full_recount())

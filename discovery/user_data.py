"""This app's part of erasure and of both exports."""

from accounts import erasure, personal_data, site_export
from discovery.models import Dismissal, PopularAccount
from discovery.passes import request_full_passes
from discovery.suggestions import queries as suggestions
from discovery.trends import counting
from social.user_data import edges_field

erasure.delete_rows(Dismissal, "account", "target")
erasure.delete_rows(PopularAccount, "account")
erasure.last_steps += [counting.count_without, suggestions.forget]

personal_data.fields["dismissed_suggestions"] = edges_field(Dismissal, "account", "target")
site_export.TABLES.append(site_export.Table("dismissals", Dismissal, is_optional=True))
site_export.after_import.append(lambda _: request_full_passes())

from typing import Any

from django.db import migrations

from core.sealing import seal

FINISHED = """
    SELECT id FROM accounts_account WHERE erased_at IS NOT NULL
    AND id NOT IN (SELECT subject FROM core_job WHERE kind = 'erase_account')
"""
HASH_HANDLES = f"""
    UPDATE accounts_account SET handle = substring(handle, '^(?:.*/)?') || ','
        || encode(sha256(convert_to(split_part(handle, '/', -1), 'UTF8')), 'hex')
    WHERE id IN ({FINISHED})
"""
HASH_EXTERNAL_IDS = f"""
    UPDATE posts_post SET external_id = NULL,
        external_id_hash = encode(sha256(convert_to(external_id, 'UTF8')), 'hex')
    WHERE author_id IN ({FINISHED}) AND external_id IS NOT NULL
"""


def seal_ids_in_events(apps: Any, _editor: Any) -> None:
    accounts = apps.get_model("accounts", "Account").objects
    for event in apps.get_model("core", "Event").objects.filter(type="account.erased"):
        handle = accounts.get(id=event.account).handle.rpartition("/")[2]
        event.sealed_handle = seal(handle, purpose="erased account")
        event.save(update_fields=["sealed_handle"])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("core", "0007_event_places_are_ids"),
        ("posts", "0006_answered_words_and_hash"),
    ]

    operations = [
        migrations.RunPython(seal_ids_in_events),
        migrations.RunSQL([HASH_HANDLES, HASH_EXTERNAL_IDS]),
    ]

from django.apps.registry import Apps
from django.db import migrations


def add_group(apps: Apps, _editor: object) -> None:
    # Django makes permissions only after the last migration, and keeps those that it finds.
    types = apps.get_model("contenttypes", "ContentType").objects
    case, _ = types.get_or_create(app_label="moderation", model="case")
    group, _ = apps.get_model("auth", "Group").objects.get_or_create(name="Moderators")
    for codename, name in apps.get_model("moderation", "Case")._meta.permissions:
        permission, _ = apps.get_model("auth", "Permission").objects.get_or_create(
            content_type=case, codename=codename, defaults={"name": name}
        )
        group.permissions.add(permission)


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0002_append_only_log"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [migrations.RunPython(add_group, migrations.RunPython.noop)]

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        """Let each app register its jobs and periodic work, and its part of erasure and export."""
        autodiscover_modules("tasks", "user_data")

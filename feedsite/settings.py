"""Django's settings, all drawn from the environment. docs/settings.md describes each."""

import hashlib
import os
from pathlib import Path

import environ

env = environ.Env()
FEEDSITE_DATA = Path(env.str("FEEDSITE_DATA", ".feedsite")).resolve()
if (FEEDSITE_DATA / "env").exists():
    env.read_env(FEEDSITE_DATA / "env")

DATABASE_URL = env.str("DATABASE_URL", "")
REDIS_URL = env.str("REDIS_URL", "")
FEEDSITE_CACHE_URL = env.str("FEEDSITE_CACHE_URL", REDIS_URL)
FEEDSITE_BROKER_URL = env.str("FEEDSITE_BROKER_URL", REDIS_URL)
FEEDSITE_SERVER_KEY = env.str("FEEDSITE_SERVER_KEY", "")
FEEDSITE_TOKEN_SECRET = env.str("FEEDSITE_TOKEN_SECRET", "")

FEEDSITE_FEED_CAP = env.int("FEEDSITE_FEED_CAP", 400)
FEEDSITE_PULL_ABOVE = env.int("FEEDSITE_PULL_ABOVE", 50_000)
FEEDSITE_PUSH_BELOW = env.int("FEEDSITE_PUSH_BELOW", FEEDSITE_PULL_ABOVE * 4 // 5)
FEEDSITE_MAX_FOLLOWING = env.int("FEEDSITE_MAX_FOLLOWING", 5_000)
FEEDSITE_POSTS_PER_MINUTE = env.int("FEEDSITE_POSTS_PER_MINUTE", 30)
FEEDSITE_RATE_LIMITS = env.bool("FEEDSITE_RATE_LIMITS", True)
FEEDSITE_WEB_WORKERS = env.int("FEEDSITE_WEB_WORKERS", os.cpu_count() or 1)

SECRET_KEY = hashlib.sha256(f"{FEEDSITE_SERVER_KEY} {FEEDSITE_TOKEN_SECRET}".encode()).hexdigest()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
ROOT_URLCONF = "feedsite.urls"
INSTALLED_APPS = ["feedsite", "feeds", "posts", "social", "accounts", "core", "drf_spectacular"]
MIDDLEWARE: list[str] = []
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
TIME_ZONE = "UTC"

_database = env.db_url_config(DATABASE_URL or "postgres:///feedsite")
DATABASES = {
    "default": {
        **_database,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "connect_timeout": 3,
            # Only core.sql binds on the server, so the ORM's queries keep their custom plans.
            "prepare_threshold": 0,
            "options": "-c jit=off -c plan_cache_mode=force_generic_plan -c random_page_cost=1.1",
            **_database.get("OPTIONS", {}),
        },
    }
}

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "feedsite",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/v1",
    "POSTPROCESSING_HOOKS": [],
}

# A message is only a prompt to look at the outbox, so losing one costs nothing, and a dead
# broker must not hold up the request that sends it.
CELERY_BROKER_URL = FEEDSITE_BROKER_URL
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "max_retries": 0,
    "socket_connect_timeout": 0.5,
    "socket_timeout": 0.5,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_DEFAULT_QUEUE = "feedsite"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_DB_REUSE_MAX = 100_000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}

"""Django's settings, all read from the environment. docs/settings.md describes each."""

import hmac
import os
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured
from kombu import Queue

from core import logs
from feedsite import databases, openapi
from feedsite import environment as env

FEEDSITE_DATA = env.load_data_folder()

DATABASE_URL = env.url("DATABASE_URL", env.POSTGRES)
FEEDSITE_STANDBY_URLS = env.urls("FEEDSITE_STANDBY_URLS", env.POSTGRES)
FEEDSITE_DATABASE_CORES = env.number("FEEDSITE_DATABASE_CORES", 4, least=1)
FEEDSITE_PGBOUNCER = env.switch("FEEDSITE_PGBOUNCER", False)
REDIS_URL = env.url("REDIS_URL", env.REDIS)
FEEDSITE_CACHE_URL = env.url("FEEDSITE_CACHE_URL", env.REDIS, REDIS_URL)
FEEDSITE_CLUSTER_URLS = env.urls("FEEDSITE_CLUSTER_URLS", env.REDIS)
FEEDSITE_CACHE_CLUSTER_URLS = env.urls("FEEDSITE_CACHE_CLUSTER_URLS", env.REDIS)
FEEDSITE_BROKER_URL = env.url("FEEDSITE_BROKER_URL", env.REDIS, REDIS_URL)
FEEDSITE_SERVER_KEY = env.secret("FEEDSITE_SERVER_KEY", least_bytes=16)
FEEDSITE_SERVER_KEY_FALLBACKS = env.secrets("FEEDSITE_SERVER_KEY_FALLBACKS", least_bytes=16)
FEEDSITE_TOKEN_SECRET = env.secret("FEEDSITE_TOKEN_SECRET", least_bytes=32)
FEEDSITE_TOKEN_SECRET_FALLBACKS = env.secrets("FEEDSITE_TOKEN_SECRET_FALLBACKS", least_bytes=32)
FEEDSITE_CORS_ORIGINS = env.origins("FEEDSITE_CORS_ORIGINS")

FEEDSITE_FEED_CAP = env.number("FEEDSITE_FEED_CAP", 400, least=1, most=100_000)
FEEDSITE_PULL_ABOVE = env.number("FEEDSITE_PULL_ABOVE", 50_000, least=0)
FEEDSITE_PUSH_BELOW = env.number("FEEDSITE_PUSH_BELOW", FEEDSITE_PULL_ABOVE * 4 // 5, least=0)
if FEEDSITE_PUSH_BELOW > FEEDSITE_PULL_ABOVE:
    raise ImproperlyConfigured("FEEDSITE_PUSH_BELOW must not exceed FEEDSITE_PULL_ABOVE.")
FEEDSITE_MAX_FOLLOWING = env.number("FEEDSITE_MAX_FOLLOWING", 5_000, least=1)
FEEDSITE_POSTS_PER_MINUTE = env.number("FEEDSITE_POSTS_PER_MINUTE", 30, least=0)
FEEDSITE_UPLOADS_PER_MINUTE = env.number("FEEDSITE_UPLOADS_PER_MINUTE", 60, least=0)
FEEDSITE_ACTIONS_PER_MINUTE = env.number("FEEDSITE_ACTIONS_PER_MINUTE", 300, least=0)
FEEDSITE_REPORTS_PER_MINUTE = env.number("FEEDSITE_REPORTS_PER_MINUTE", 20, least=0)
FEEDSITE_SEARCHES_PER_MINUTE = env.number("FEEDSITE_SEARCHES_PER_MINUTE", 60, least=0)
FEEDSITE_EXPORTS_PER_HOUR = env.number("FEEDSITE_EXPORTS_PER_HOUR", 10, least=0)
FEEDSITE_SERVER_WRITES_PER_MINUTE = env.number("FEEDSITE_SERVER_WRITES_PER_MINUTE", 10_000, least=0)
FEEDSITE_UPLOAD_QUOTA_MB = env.number("FEEDSITE_UPLOAD_QUOTA_MB", 1_024, least=0)
FEEDSITE_RATE_LIMITS = env.switch("FEEDSITE_RATE_LIMITS", True)
FEEDSITE_DISCOVERY = env.switch("FEEDSITE_DISCOVERY", True)
FEEDSITE_AUTO_TRAIN = env.switch("FEEDSITE_AUTO_TRAIN", True)
FEEDSITE_RANKING_LIMIT_MS = env.number("FEEDSITE_RANKING_LIMIT_MS", 80, least=1, most=4_000)
FEEDSITE_SCORER = env.text("FEEDSITE_SCORER", "ranking.scorers.ModelScorer")

FEEDSITE_S3_BUCKET = env.text("FEEDSITE_S3_BUCKET")
FEEDSITE_S3_REGION = env.text("FEEDSITE_S3_REGION", "us-east-1")
FEEDSITE_S3_ENDPOINT = env.web_address(
    "FEEDSITE_S3_ENDPOINT", f"https://s3.{FEEDSITE_S3_REGION}.amazonaws.com"
)
FEEDSITE_S3_ACCESS_KEY = env.text("FEEDSITE_S3_ACCESS_KEY")
FEEDSITE_S3_SECRET_KEY = env.text("FEEDSITE_S3_SECRET_KEY")
if bool(FEEDSITE_S3_ACCESS_KEY) != bool(FEEDSITE_S3_SECRET_KEY):
    raise ImproperlyConfigured("Set both FEEDSITE_S3_ACCESS_KEY and FEEDSITE_S3_SECRET_KEY.")
# The web role replaces this default with the address that it listens on.
FEEDSITE_PUBLIC_URL = env.web_address("FEEDSITE_PUBLIC_URL", "http://127.0.0.1:8000")
FEEDSITE_CDN_URL = env.web_address(
    "FEEDSITE_CDN_URL", FEEDSITE_S3_BUCKET and f"{FEEDSITE_S3_ENDPOINT}/{FEEDSITE_S3_BUCKET}"
)

# More would need more than the 100 connections that PostgreSQL allows by default.
_processes = min(os.cpu_count() or 1, 6)
FEEDSITE_WEB_WORKERS = env.number("FEEDSITE_WEB_WORKERS", _processes, least=1, most=256)
FEEDSITE_WEB_THREADS = env.number("FEEDSITE_WEB_THREADS", 4, least=1, most=256)
FEEDSITE_STREAMS_PER_ACCOUNT = env.number("FEEDSITE_STREAMS_PER_ACCOUNT", 20, least=1)
FEEDSITE_STREAMS_PER_PROCESS = env.number("FEEDSITE_STREAMS_PER_PROCESS", 20_000, least=0)
FEEDSITE_WORKER_CONCURRENCY = env.number(
    "FEEDSITE_WORKER_CONCURRENCY", _processes, least=1, most=256
)

# One for each token secret, so that all that Django signs, and all that is sealed, rotates with it.
SECRET_KEY, *SECRET_KEY_FALLBACKS = (
    hmac.new(secret.encode(), b"SECRET_KEY", "sha256").hexdigest()
    for secret in (FEEDSITE_TOKEN_SECRET, *FEEDSITE_TOKEN_SECRET_FALLBACKS)
)
DEBUG = False
_public = urlsplit(FEEDSITE_PUBLIC_URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", _public.hostname]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
if _public.scheme == "https":
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _public.netloc
    # Probes and backends call from inside the network. Only the admin has cookies to protect.
    SECURE_REDIRECT_EXEMPT = [r"^(?!admin)"]
    SECURE_HSTS_SECONDS = int(timedelta(days=365).total_seconds())
ROOT_URLCONF = "feedsite.urls"
INSTALLED_APPS = [
    "feedsite",
    "feedsite.monitoring",
    # From the lowest up, which is the order of their steps in an erasure and an import.
    "core",
    "accounts",
    "social",
    "posts",
    "ranking",
    "feeds",
    "moderation",
    "notifications",
    "discovery",
    "feedsite.admin_site.LoginsConfig",
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "feedsite.admin_site.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "core.http.middleware.identify",
    "corsheaders.middleware.CorsMiddleware",
    "core.http.middleware.admit",
    # The API's views are called from `admit`. The rest is for the admin and other pages.
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
if not FEEDSITE_CORS_ORIGINS:
    MIDDLEWARE.remove("corsheaders.middleware.CorsMiddleware")
CORS_ALLOW_ALL_ORIGINS = "*" in FEEDSITE_CORS_ORIGINS
CORS_ALLOWED_ORIGINS = sorted(FEEDSITE_CORS_ORIGINS - {"*"})
# None of these paths reads a cookie. The admin does, so it is never shared.
CORS_URLS_REGEX = r"/(v1/|uploads/|media/|openapi\.json)"
CORS_ALLOW_HEADERS = ["Authorization", "*"]  # The wildcard does not cover `Authorization`.
CORS_EXPOSE_HEADERS = ["Content-Range", "Retry-After", "WWW-Authenticate", "X-Request-Id"]
CORS_PREFLIGHT_MAX_AGE = 7_200
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
CSRF_FAILURE_VIEW = "moderation.admin.acting.csrf_failure"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# Not for operators: `feedsite up --demo` generates it for each run, and it turns the demo on.
FEEDSITE_DEMO_PASSWORD = env.secret("FEEDSITE_DEMO_PASSWORD", least_bytes=16)
if FEEDSITE_DEMO_PASSWORD:
    AUTHENTICATION_BACKENDS.append("feedsite.demo.moderator.Backend")
PASSWORD_HASHERS = ["feedsite.admin_site.PasswordHasher", *global_settings.PASSWORD_HASHERS[1:]]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
# By name: behind a proxy all staff share one address, and a forwarded one can be forged.
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
SILENCED_SYSTEM_CHECKS = [
    "axes.W006",
    # HSTS for subdomains, and preloading, would affect hosts that are not this site's.
    "security.W005",
    "security.W021",
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
TIME_ZONE = "UTC"

DATABASES = {
    "default": databases.connection_to(DATABASE_URL, pooled=FEEDSITE_PGBOUNCER),
    **{
        f"standby {number}": databases.connection_to(url, pooled=FEEDSITE_PGBOUNCER)
        for number, url in enumerate(FEEDSITE_STANDBY_URLS, start=1)
    },
}
DATABASE_ROUTERS = ["core.db.sql.Router"]
CACHES = {"default": {"BACKEND": "core.redis.django_cache.StoreCache", "KEY_PREFIX": "django"}}

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "EXCEPTION_HANDLER": "core.http.responses.handle_exception",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = openapi.SETTINGS

CELERY_BROKER_URL = FEEDSITE_BROKER_URL
# Left to itself, Celery gives the password to a server whose certificate it has not checked.
CELERY_BROKER_USE_SSL = CELERY_BROKER_URL.startswith("rediss:") and {"ssl_cert_reqs": "required"}
CELERY_BROKER_TRANSPORT_OPTIONS = {
    # The site's own messages only wake a worker, so a lost one loses no work.
    "ack_emulation": False,
    "max_retries": 0,
    "socket_connect_timeout": 0.5,
    "socket_timeout": 0.5,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = "feedsite"
OUTBOX_QUEUE = "feedsite:outbox"
CELERY_TASK_QUEUES = [
    Queue(CELERY_TASK_DEFAULT_QUEUE),
    Queue(OUTBOX_QUEUE, routing_key=OUTBOX_QUEUE),
]
CELERY_IMPORTS = ["feedsite.server.worker_process"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_DB_REUSE_MAX = 100_000

FEEDSITE_LOG_FORMAT = env.choice("FEEDSITE_LOG_FORMAT", "json", among=logs.FORMATS)
FEEDSITE_ACCESS_LOG = env.switch("FEEDSITE_ACCESS_LOG", False)
LOGGING = logs.configuration(FEEDSITE_LOG_FORMAT)

env.refuse_misspellings(known=dir())

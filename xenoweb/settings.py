"""All settings. Operators change them through the environment; see docs/deployment.md."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from xenoweb.secret import keep_private, stored_secret_key

env = environ.Env()

HOME = Path(env.str("XENOWEB_HOME", "") or "~/.xenoweb").expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

# A wheel carries the templates and static files inside the package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SECRET_KEY = env.str("XENOWEB_SECRET_KEY", "") or stored_secret_key(HOME)
DEBUG = False

# The address that people type. Without one, only this computer is served.
PUBLIC_URL = env.str("XENOWEB_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    address = urlsplit(PUBLIC_URL)
    if address.scheme not in ("http", "https") or not address.hostname or address.path:
        raise ImproperlyConfigured("XENOWEB_URL must look like https://xenoweb.example.org, with no path.")
    ALLOWED_HOSTS.append(address.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SECURE_SSL_HOST = address.netloc
# How people start a command here, for advice. In a checkout, `run` sets it.
COMMAND = env.str("XENOWEB_COMMAND", "") or "xenoweb"

BEHIND_TLS = PUBLIC_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
)

DATABASE_URL = env.str("DATABASE_URL", "")
if not DATABASE_URL:
    keep_private(HOME / "xenoweb.sqlite3")
    database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "xenoweb.sqlite3",
        "OPTIONS": {
            # Without IMMEDIATE, a transaction that reads and then writes fails at once when another writes.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # FULL puts an acknowledged label on disk, and secure_delete overwrites erased text.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }
elif DATABASE_URL.startswith(("postgres://", "postgresql://")):
    database = env.db_url_config(DATABASE_URL) | {"CONN_HEALTH_CHECKS": True}
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgresql://. Leave it unset to use SQLite.")
DATABASES = {"default": database | {"CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "annotation",
    "modeling.site",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "xenoweb.middleware.private_responses",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "xenoweb.languages.LanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "xenoweb.middleware.whose_page",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotation.people.unsent.keep_unsent_forms",
    "axes.middleware.AxesMiddleware",
]
CSRF_FAILURE_VIEW = "annotation.people.unsent.stale_form"
ROOT_URLCONF = "xenoweb.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "annotation.templatetags.design",
                "annotation.codebook.tags",
                "annotation.agreement.tags",
                "annotation.review.tags",
                "django.contrib.humanize.templatetags.humanize",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Spanish")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SECURE = BEHIND_TLS
LOCALE_PATHS = [PACKAGE / "locale"]
FORMAT_MODULE_PATH = "xenoweb.locale"
TIME_ZONE = env.str("XENOWEB_TIME_ZONE", "") or "UTC"

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "people/locked_out.html"
AXES_USERNAME_CALLABLE = "annotation.people.accounts.attempted_username"

OIDC_ISSUER = env.str("XENOWEB_OIDC_ISSUER", "")
if OIDC_ISSUER:
    OIDC_RP_CLIENT_ID = env.str("XENOWEB_OIDC_CLIENT_ID", "")
    OIDC_RP_CLIENT_SECRET = env.str("XENOWEB_OIDC_CLIENT_SECRET", "")
    if not (OIDC_RP_CLIENT_ID and OIDC_RP_CLIENT_SECRET):
        raise ImproperlyConfigured("Set XENOWEB_OIDC_CLIENT_ID and XENOWEB_OIDC_CLIENT_SECRET as well.")
    if not OIDC_ISSUER.startswith(("https://", "http://127.0.0.1:", "http://localhost:")):
        raise ImproperlyConfigured("XENOWEB_OIDC_ISSUER must start with https://.")
    AUTHENTICATION_BACKENDS.insert(0, "annotation.people.oidc.Backend")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.people.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "annotation.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.api.errors.explain_exception",
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_METADATA_CLASS": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Xenoweb API",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "Verdict": "annotation.models.Verdict",
        "Choice": "annotation.models.Choice",
    },
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "annotation.api.errors.document_errors",
    ],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# Named by path, so that the web process never imports what a job needs.
JOB_HANDLERS: dict[str, str] = {
    "collect": "annotation.collecting.running.run_collection",
    "settle-answers": "annotation.codebook.actions.settle_answers",
    "delete-study": "annotation.deleting.actions.remove_remains",
    "store-columns": "annotation.batches.census.store_columns",
    "erase": "annotation.erasing.actions.erase_listed_posts",
    "release": "annotation.releases.building.build_release",
    "import": "annotation.importing.actions.run_import",
    "undo-import": "annotation.importing.undoing.run_undo",
    "tidy-import": "annotation.importing.removing.clear_leftovers",
    "features": "modeling.site.stored_features.compute_part",
    "train": "modeling.site.training.train_model",
    "evaluate": "modeling.site.training.evaluate_recipe",
    "activate": "modeling.site.activation.activate_requested",
    "score-new": "modeling.site.activation.score_new_posts",
    "score": "modeling.site.scoring.score_part",
    "judge-file": "modeling.site.judging.judge_file",
    "judge-rows": "modeling.site.judging.judge_rows",
    "tidy-scores": "modeling.site.activation.tidy",
    "experiment": "modeling.site.experiments.run_experiment",
    "experiment-part": "modeling.site.experiments.run_part",
}
# Called without arguments at every sweep.
PERIODIC_TASKS: list[str] = [
    "annotation.collecting.actions.start_due_collections",
    "annotation.importing.actions.discard_stale_uploads",
    "annotation.deleting.actions.retry_failed_deletions",
    "annotation.batches.upkeep.store_columns_when_due",
    "modeling.site.schedule.retrain_when_due",
    "modeling.site.schedule.retrain_after_upgrade",
    "modeling.site.schedule.score_when_due",
    "modeling.site.schedule.tidy_when_due",
    "modeling.site.judging.discard_old_files",
]
# Give exports and reports what only the model knows, since `annotation` may not import it.
MODEL_CARD = "modeling.site.card.model_card"
MODEL_THEMES = "modeling.site.card.model_themes"
PATTERN_WORDING = "modeling.site.card.pattern_wording"
FEATURE_SOURCE = "modeling.site.export_sources.inter_features"
THEME_SOURCE = "modeling.site.export_sources.theme_scores"
# A running job, or a worker, that has been silent for this long is taken for dead.
JOB_SILENCE = timedelta(seconds=env.float("XENOWEB_JOB_SILENCE", 40))

# Mastodon servers that may be called although they are on a private network or lack https.
MASTODON_SERVERS = [url.strip(" /").lower() for url in env.list("XENOWEB_MASTODON_SERVERS", default=[])]
# A gateway or a test server that stands in for X.
X_API_URL = env.str("XENOWEB_X_API_URL", "").rstrip("/")

REDIS_URL = env.str("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://.")
if REDIS_URL.startswith("rediss://") and "ssl_cert_reqs=" not in REDIS_URL:
    # Unless it is told to, Celery checks no certificate.
    REDIS_URL += f"{'&' if '?' in REDIS_URL else '?'}ssl_cert_reqs=required"
JOB_SENDER = "xenoweb.celery.call_worker" if REDIS_URL else "xenoweb.embedded_worker.call_worker"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "dated"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Refused requests and a queue of requests are ordinary, and would only alarm whoever runs the site.
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}

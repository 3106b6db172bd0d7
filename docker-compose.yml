# A whole site on one host. docs/deployment.md says how to make the secrets that it asks for.

# Every service sets its share: on cgroup v2, runtimes differ in how a share compares with none.
x-full-share: &full-share 3072

x-role: &role
  build: .
  init: true
  restart: unless-stopped
  env_file: .env # Any other setting goes here too.
  environment:
    DATABASE_URL: postgres://feedsite:${POSTGRES_PASSWORD:?see docs/deployment.md}@postgres:5432/feedsite
    REDIS_URL: redis://:${REDIS_PASSWORD:?see docs/deployment.md}@redis:6379/0
    FEEDSITE_SERVER_KEY: ${FEEDSITE_SERVER_KEY:?see docs/deployment.md}
    FEEDSITE_TOKEN_SECRET: ${FEEDSITE_TOKEN_SECRET:?see docs/deployment.md}
  volumes:
    - media:/data
  cap_drop: [ALL]
  cpu_shares: *full-share
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    # Its log would otherwise quote the statement and the row of a failed write.
    command: [postgres, -c, shared_buffers=512MB, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    shm_size: 256mb
    stop_grace_period: 1m
    cpu_shares: *full-share
    environment:
      POSTGRES_USER: feedsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/deployment.md}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=feedsite]
      interval: 5s
      start_period: 5m

  redis:
    image: redis:7
    restart: unless-stopped
    cpu_shares: *full-share
    # Snapshots only spare a mass rebuild after a restart, so a failed one must not block writes.
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?see docs/deployment.md}
      - --save
      - 300 1
      - --stop-writes-on-bgsave-error
      - "no"
      - --maxmemory
      - ${REDIS_MAXMEMORY:-1gb}
      - --maxmemory-policy
      - volatile-lru # It keeps the delivery watermark and Celery's queue, which have no lifetime.
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see docs/deployment.md}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 1m

  migrate:
    <<: *role
    command: [migrate, --no-input]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *role
    command: [web, --host=0.0.0.0, --port=8000]
    ports:
      - 127.0.0.1:8000:8000 # For a TLS proxy on this host.
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 5s
      start_period: 1m

  worker:
    <<: *role
    command: [worker]
    cpu_shares: 1024 # Reads come first, and niceness counts only within a container.

  scheduler:
    <<: *role
    command: [scheduler]

volumes:
  media:
  postgres:
  redis:

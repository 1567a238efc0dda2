# A team server. See docs/deployment.md.
name: xenoweb

x-xenoweb: &xenoweb
  build: .
  init: true
  restart: unless-stopped
  # Any other setting, such as those for OpenID Connect, goes in .env.
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://xenoweb@postgres/xenoweb
    PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD=<a long random password> in a file called .env}
    REDIS_URL: redis://redis:6379/0
    XENOWEB_URL: ${XENOWEB_URL:-http://localhost:8000}

services:
  web:
    <<: *xenoweb
    command: xenoweb start --host 0.0.0.0 --port 8000
    ports:
      - ${XENOWEB_PUBLISH:-127.0.0.1:8000}:8000
    volumes:
      - web:/data
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 2m

  worker:
    <<: *xenoweb
    command: xenoweb worker
    # The web service migrates the database.
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: celery -A xenoweb.celery inspect ping --timeout 10 --destination "worker@$$(hostname)"
      interval: 1m
      start_period: 1m

  beat:
    <<: *xenoweb
    command: xenoweb beat
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: find "$$XENOWEB_HOME" -name 'beat-schedule*' -mmin -2 | grep -q .
      interval: 1m
      start_period: 1m

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: xenoweb
      POSTGRES_PASSWORD: *database-password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U xenoweb
      interval: 5s
      start_period: 1m

  # No volume: jobs are recorded in PostgreSQL, and lost messages are sent again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: redis-cli ping
      interval: 5s

volumes:
  web:
  postgres:

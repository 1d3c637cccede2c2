# One replica and its database. See docs/server.md for the two secrets that .env must hold.
name: abumi

services:
  abumi:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      ABUMI_DATABASE_URL: postgres://abumi:${POSTGRES_PASSWORD:?put it in .env}@postgres/abumi?sslmode=disable
      ABUMI_ENCRYPTION_KEY: ${ABUMI_ENCRYPTION_KEY:?put it in .env}
      ABUMI_HOSTS: ${ABUMI_HOSTS:-}
    ports:
      - 127.0.0.1:7420:7420 # for a proxy with TLS on the same machine
    volumes:
      - home:/var/lib/abumi
    depends_on:
      postgres:
        condition: service_healthy
    stop_grace_period: 40s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: abumi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, abumi]
      interval: 3s
      retries: 20
    restart: unless-stopped

volumes:
  home:
  database:

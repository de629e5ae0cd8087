# Two processes, a shard each, on PostgreSQL. Add a POSTGRES_PASSWORD of letters and digits to .env, then:
#   docker compose -f docker/compose.postgres.yaml --env-file .env up -d
name: pugbot

x-settings: &settings
  PUGBOT_DATABASE_URL: postgresql://pugbot:${POSTGRES_PASSWORD:?set it in .env}@database/pugbot
  PUGBOT_SHARD_COUNT: "2"

x-bot: &bot
  extends:
    file: compose.yaml
    service: bot
  depends_on:
    database:
      condition: service_healthy

services:
  bot:
    <<: *bot
    environment:
      <<: *settings
      PUGBOT_SHARD_IDS: "0"
  bot-1:
    <<: *bot
    environment:
      <<: *settings
      PUGBOT_SHARD_IDS: "1"
  database:
    image: postgres:15
    environment:
      POSTGRES_USER: pugbot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-U", "pugbot"]
      interval: 5s
    restart: unless-stopped
volumes:
  data:
  postgres:

# One process on SQLite. From the project's root:
#   docker compose -f docker/compose.yaml --env-file .env up -d
name: pugbot
services:
  bot:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      PUGBOT_DISCORD_TOKEN: ${PUGBOT_DISCORD_TOKEN:?set it in .env}
      # A path inside the container, such as /data/google-key.json.
      PUGBOT_GOOGLE_KEY_FILE: ${PUGBOT_GOOGLE_KEY_FILE:-}
      PUGBOT_LOG_LEVEL: ${PUGBOT_LOG_LEVEL:-INFO}
    volumes:
      - data:/data
    restart: unless-stopped
    # The bot takes up to 20 s to finish the work in hand.
    stop_grace_period: 30s
volumes:
  data:

# In this folder:
#
#   docker compose run --rm crows setup
#   docker compose up --detach

name: crows

services:
  crows:
    image: crows
    build:
      context: ..
      dockerfile: manifests/Dockerfile
      args:
        EXTRAS: ${CROWS_EXTRAS:-}
    init: true
    restart: unless-stopped
    # crows gives a mail or a payment that is under way 20 seconds to finish.
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Each is passed on only if it is set. `crows setup` keeps the same settings in the home.
    environment:
      - OPENAI_BASE_URL
      - OPENAI_API_KEY
      - CROWS_MODEL
      - SLACK_BOT_TOKEN
      - SLACK_APP_TOKEN
      - DISCORD_TOKEN
    volumes:
      - home:/data
      - state:/state # never put back with the home: by it crows knows a home that was
      - cache:/cache # downloaded models
      - backups:/backups
    logging:
      driver: local # which rotates

volumes:
  home:
  state:
  cache:
  backups:

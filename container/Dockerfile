# Holds nothing of μniverse itself, so one image serves every release.
FROM debian:bookworm-slim
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        chromium-headless-shell fonts-dejavu-core fonts-liberation2 fonts-noto-color-emoji socat \
    && rm -rf /var/lib/apt/lists/*
USER 1000:1000

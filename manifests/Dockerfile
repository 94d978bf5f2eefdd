# From the repository's root:
#
#   docker build -f manifests/Dockerfile -t crows .
#
# Extras go in a build argument: --build-arg EXTRAS=x,vault

FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=""
COPY pyproject.toml README.md LICENSE /src/
COPY crows /src/crows
COPY adapters /src/adapters
RUN python -m venv /opt/crows && /opt/crows/bin/pip install --no-cache-dir "/src${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim-bookworm
# git is for the workshop, and libgomp1 for the embedded model.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /cache crows \
    && install -d -o crows -g crows -m 700 /data /state /cache /backups
COPY --from=build /opt/crows /opt/crows
ENV PATH=/opt/crows/bin:$PATH \
    CROWS_HOME=/data \
    XDG_STATE_HOME=/state \
    XDG_CACHE_HOME=/cache \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /backups
VOLUME ["/data", "/state", "/cache", "/backups"]
ENTRYPOINT ["crows"]
CMD ["run"]

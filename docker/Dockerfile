# Build from the project's root: docker build -f docker/Dockerfile -t pugbot .
FROM python:3.11-slim AS build
COPY . /src
RUN python -m venv /opt/pugbot \
 && /opt/pugbot/bin/pip install --no-cache-dir -c /src/constraints.txt "/src[postgres]"

FROM python:3.11-slim
COPY --from=build /opt/pugbot /opt/pugbot
RUN useradd --uid 10001 --no-create-home pugbot && install -d -o pugbot /data
ENV PATH=/opt/pugbot/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    PUGBOT_DATABASE_URL=sqlite:////data/pugbot.db \
    PUGBOT_HEALTH_FILE=/tmp/pugbot-alive
USER pugbot
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --timeout=20s --start-period=90s CMD ["pugbot", "health"]
ENTRYPOINT ["pugbot"]
CMD ["run"]

# The prediction image, with the models and the ESM-2 weights inside. Build it from the repository's root.
ARG BASE_IMAGE=debian:bookworm-slim
FROM ${BASE_IMAGE}

# Nextflow measures its tasks with ps.
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        ca-certificates procps python3 python3-venv \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home submito \
    && install -d -o submito -g submito /data

ENV PATH=/opt/submito/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    SUBMITO_WEIGHTS=/opt/submito/weights \
    LANG=C.UTF-8

COPY setup.cfg pyproject.toml README.md LICENSE /tmp/source/
COPY submito_tools /tmp/source/submito_tools
RUN python3 -m venv /opt/submito \
    && pip install --quiet --no-cache-dir /tmp/source \
    && HF_HOME=/tmp/download mito-predict --fetch-weights "$SUBMITO_WEIGHTS" \
    && chmod -R a+rX /opt/submito \
    && rm -rf /tmp/source /tmp/download

LABEL org.opencontainers.image.title="submito-tools" \
      org.opencontainers.image.description="Predict mitochondrial proteins and their compartment" \
      org.opencontainers.image.licenses="MIT"
# A number, so that Kubernetes can verify runAsNonRoot. No ENTRYPOINT: Nextflow and Galaxy bring their own script.
USER 1000
WORKDIR /data
CMD ["mito-predict", "--help"]

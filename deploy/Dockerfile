# Build from the top of the repository: docker build -f deploy/Dockerfile -t abumi .
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/ ./cmd/abumi

FROM debian:bookworm-slim
# git and ssh fetch the projects, curl checks health, and tini reaps what git leaves behind.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl git openssh-client tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home --home-dir /var/lib/abumi abumi
COPY --from=build /out/abumi /usr/local/bin/abumi
USER 10001
ENV ABUMI_HOME=/var/lib/abumi
WORKDIR /var/lib/abumi
VOLUME /var/lib/abumi
EXPOSE 7420
HEALTHCHECK --interval=15s --timeout=5s CMD ["curl", "-fsS", "http://127.0.0.1:7420/readyz"]
ENTRYPOINT ["tini", "--", "abumi"]
CMD ["serve", "--addr", ":7420"]

# A Debian with Go.
ARG BUILDER_IMAGE=docker.io/library/golang:1.26-bookworm
# Any image with a shell, wipefs, and librados and librbd 20.2.4 or later: older ones cannot read aes256k keys.
ARG CEPH_IMAGE=quay.io/ceph/ceph:v20.2.4

FROM ${BUILDER_IMAGE} AS builder
RUN test -e /usr/include/rbd/librbd.h || (apt-get update && apt-get install -y --no-install-recommends librados-dev librbd-dev)
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY main.go ./
COPY api api
COPY cmd/rookery-keys cmd/rookery-keys
COPY cmd/rookery-node cmd/rookery-node
COPY config/crd config/crd
COPY controllers controllers
COPY internal internal
RUN CGO_ENABLED=1 go build -trimpath -ldflags='-s -w' -o /manager .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o / ./cmd/rookery-node ./cmd/rookery-keys

FROM ${CEPH_IMAGE} AS libraries
COPY --from=builder /manager /manager
COPY hack/runtime-root.sh /
RUN /runtime-root.sh /manager /runtime

FROM scratch
COPY --from=libraries /runtime /
COPY --from=builder /rookery-node /rookery-keys /
# rookery-keys needs the public certificate authorities to reach a KMS.
COPY --from=builder /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
USER 65532:65532
ENTRYPOINT ["/manager"]

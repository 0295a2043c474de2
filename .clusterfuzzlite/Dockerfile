FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install --yes --no-install-recommends \
    cmake ninja-build zip libhwy-dev libfmt-dev libxxhash-dev libmurmurhash-dev \
    libcli11-dev nlohmann-json3-dev libsodium-dev libssl-dev
COPY . $SRC/wilt
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/wilt

#!/usr/bin/env bash
# Builds the Kotlin example into target/kotlin, and runs it on the JVM with each export.
#
#     scripts/kotlin.sh EXPORT...
#
# It needs Java, JNA and Gson: Debian's libjna-java and libgoogle-gson-java, or their jars in JARS, parted by colons.
# Where kotlinc is not installed, micromamba fetches it.
set -euo pipefail
(($#)) || { echo "usage: $0 EXPORT..." >&2 && exit 2; }
exports=()
for folder; do exports+=("$(cd "$folder" && pwd)"); done
cd "$(dirname "$0")/.."
source scripts/bindings.sh

OUT=target/kotlin
JARS=${JARS:-/usr/share/java/jna.jar:/usr/share/java/gson.jar}

compile() {
    local prefix=$LOA_CACHE/kotlin
    if command -v kotlinc >/dev/null; then
        kotlinc "$@"
    else
        [[ -e $prefix/bin/kotlinc ]] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge kotlin
        micromamba run --prefix "$prefix" kotlinc "$@"
    fi
}

generate kotlin $OUT
sources=("$OUT/loa/loa.kt" "$BINDINGS/kotlin/Example.kt")
# kotlinc is slow and keeps no cache, so the jar is kept under a checksum of its sources.
jar=$CARGO_TARGET_DIR/example-$(cat "${sources[@]}" | cksum | tr ' ' -).jar
if [[ ! -e $jar ]]; then
    compile "${sources[@]}" -classpath "$JARS" -include-runtime -d $OUT/example.jar
    mv $OUT/example.jar "$jar"
fi
java -classpath "$jar:$JARS" -Djna.library.path="$(dirname "$HOST_LIBRARY")" ExampleKt "${exports[@]}"

# shellcheck shell=bash disable=SC2034
# What ./dev needs on a Debian machine, and how it gets it.

build_packages=(gcc libc6-dev meson ninja-build pkg-config libjemalloc-dev libjansson-dev libcsv-dev
    libzstd-dev libxxhash-dev liblua5.4-dev default-jdk-headless
    libprotobuf-c-dev protobuf-c-compiler zlib1g-dev node-d3)
test_packages=(clang g++ cmake abigail-tools libclang-rt-dev libcmocka-dev python3 zstd golang-go
    chromium-headless-shell chromium-sandbox firefox-esr valgrind parallel curl procps)
lint_packages=(git clang-format clang-tidy flake8 mypy shellcheck eslint)
fuzz_packages=(clang g++ libclang-rt-dev libcmocka-dev)
abseil_packages=(g++ libabsl-dev)
bench_packages=(python3 libgc-dev)
picture_packages=(chromium-headless-shell chromium-sandbox pngquant)
# These are unpacked for the other machine, without what they depend on. libc6 has the modules
# with which the .NET host converts names.
cross_library_packages=(libcmocka-dev libcmocka0 libxxhash-dev libxxhash0)
cross_program_packages=(libjansson-dev libjansson4 libcsv-dev libcsv3 libzstd-dev libzstd1 liblua5.4-dev
    liblua5.4-0 libprotobuf-c-dev libprotobuf-c1 zlib1g-dev libc6)
java_packages=(default-jdk-headless libh2-java)

install_packages() {
    # Elsewhere, Meson names whatever is missing.
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "dev: installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    quietly "${as_root[@]}" apt-get update &&
        quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y --no-install-recommends "${missing[@]}"
}

# conda_prefix FOLDER PACKAGE...: installs conda-forge's packages there once, and prints the folder.
conda_prefix() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/heaplab/$1
    shift
    if [ ! -s "$prefix/conda-meta/history" ]; then
        command -v micromamba >/dev/null || return 1
        echo "dev: installing $* in $prefix" >&2
        quietly micromamba create -y -p "$prefix" -c conda-forge "$@" || return 1
    fi
    echo "$prefix"
}

# Puts `java` and `dotnet` on the PATH if it can, and lists the other versions of each for the tests.
# The tests of a missing one skip, by name.
install_runtimes() {
    install_packages "${java_packages[@]}" || true
    local prefix version
    if prefix=$(conda_prefix dotnet10 dotnet-sdk=10 dotnet-aspnetcore=10); then
        export DOTNET_ROOT=$prefix/lib/dotnet PATH=$prefix/lib/dotnet:$PATH
    fi
    for version in 8 9; do
        prefix=$(conda_prefix "dotnet$version" "dotnet-runtime=$version") || continue
        export HEAPLAB_DOTNET_ROOTS=${HEAPLAB_DOTNET_ROOTS:+$HEAPLAB_DOTNET_ROOTS:}$prefix/lib/dotnet
    done
    for version in 21 25; do
        prefix=$(conda_prefix "jdk$version" "openjdk=$version") || continue
        export HEAPLAB_JAVA_HOMES=${HEAPLAB_JAVA_HOMES:+$HEAPLAB_JAVA_HOMES:}$prefix/lib/jvm
    done
}

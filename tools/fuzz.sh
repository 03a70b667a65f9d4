# shellcheck shell=bash disable=SC2154
# ./dev fuzz: libFuzzer on each reader in turn. The corpus grows in build-fuzz/ from run to run.

declare -A fuzz_endings=([recording]=hlt [lifetimes]=csv [garcosim]=trace [settings]=txt [profile]=prof
    [answers]=answers)

# fuzz_reader NAME SECONDS
fuzz_reader() {
    local ending=${fuzz_endings[$1]} folder=$root/build-fuzz/$1 finding
    mkdir -p "$folder/corpus"
    find "$root/tests/trace" -name "*.$ending" -size -6k -exec cp {} "$folder/corpus" ';'
    cp "$root"/tests/fuzz/seeds/*."$ending" "$folder/corpus"
    "$root/build-fuzz/heaplab" list --format json |
        sed -n 's/^ *"name": "\([a-z-]*\.[a-z0-9_]*\)",$/" \1="/p' >"$folder/words"
    cd "$folder" || return
    if HEAPLAB_FUZZ=$1 ../tests/fuzz/fuzzer corpus -dict=words -max_total_time="$2" \
        -max_len=6000 -timeout=20 -rss_limit_mb=2048 -close_fd_mask=3 -artifact_prefix=new- \
        2>log; then
        echo "$1: $(tail -n 1 log); nothing found"
        return
    fi
    for finding in new-*; do
        mv "$finding" "$root/tests/fuzz/found/${finding#new-}.$ending" || break
        echo "$1: saved tests/fuzz/found/${finding#new-}.$ending"
    done
    echo "$1: the report is at the end of build-fuzz/$1/log"
    return 1
}

# fuzz [SECONDS [READER...]]
fuzz() {
    local seconds=${1-60} readers=("${@:2}") reader failed=0
    [ $# -gt 1 ] || readers=("${!fuzz_endings[@]}")
    [[ $seconds =~ ^[1-9][0-9]*$ ]] || { usage >&2; exit 2; }
    for reader in "${readers[@]}"; do
        [ -v "fuzz_endings[$reader]" ] ||
            { echo "dev: the readers are ${!fuzz_endings[*]}" >&2; exit 2; }
    done
    install_packages "${build_packages[@]}" "${fuzz_packages[@]}"
    CC=clang configure build-fuzz "${sanitized[@]}" \
        -Dc_args='-fno-sanitize-recover=all -fsanitize=fuzzer-no-link'
    quietly ninja -C "$root/build-fuzz" heaplab tests/fuzz/fuzzer
    for reader in "${readers[@]}"; do
        fuzz_reader "$reader" "$seconds" || failed=1
    done
    return $failed
}

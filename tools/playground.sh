# shellcheck shell=bash disable=SC2154
# `./dev playground`: the sources that it needs from Debian, its engine, and the page.

playground_packages=(emscripten dpkg-dev libjs-codemirror python3)

# Fills the folder with Lua's and Jansson's sources, from the Debian mirror that this machine uses.
# apt is given lists of its own, so the machine's configuration stays as it is.
fetch_outside_sources() (
    local folder=$1 scratch
    mkdir -p "$(dirname "$folder")"
    scratch=$(mktemp -d "$folder.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    mkdir -p "$scratch/lists/partial" "$scratch/sources/include"
    cd "$scratch" || return
    echo "dev: fetching the sources of Lua and Jansson into $folder" >&2
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
        'Component: main' 'Created-By: Packages' "Release: $(debian_release)" | sort -u >sources.list
    local apt=(apt-get -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache")
    quietly "${apt[@]}" update
    quietly "${apt[@]}" source lua5.4 jansson
    mv lua5.4-*/ sources/lua
    mv jansson-*/ sources/jansson
    # These headers are the same for every machine, unlike the rest of /usr/include.
    cp /usr/include/{xxhash,zstd,zstd_errors}.h sources/include
    sed -e 's/@json_inline@/inline/' -e 's/@json_have_long_long@/1/' -e 's/@json_have_[a-z_]*@/0/' \
        sources/jansson/src/jansson_config.h.in >sources/include/jansson_config.h
    # The packages' own builds would make these, and nothing in them is needed here.
    touch sources/include/{lua5.4-deb-multiarch,jansson_private_config}.h
    mv sources "$folder"
)

debian_release() {
    sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# emcc takes longer to start than most files take to compile. So it only links, and its own clang
# compiles, with the flags that emcc would have given it.
write_wasm_compiler() {
    mkdir -p "$(dirname "$1")"
    cat >"$1" <<END
#!/bin/sh
case " \$* " in
*" -c "*) exec $(em-config LLVM_ROOT)/clang-$(em-config CLANG_ADD_VERSION) $(emcc --cflags) "\$@" ;;
*) exec emcc "\$@" ;;
esac
END
    chmod +x "$1"
}

# playground [FOLDER OF LESSONS]
playground() {
    local outside=${XDG_CACHE_HOME:-$HOME/.cache}/heaplab/playground-sources
    [ $# -le 1 ] || { usage >&2; exit 2; }
    build
    install_packages "${playground_packages[@]}"
    [ -d "$outside" ] || fetch_outside_sources "$outside"
    if [ ! -f "$root/build-wasm/build.ninja" ]; then
        write_wasm_compiler "$root/build-wasm/cc"
        CC=$root/build-wasm/cc configure build-wasm -Doutside_sources="$outside" \
            --cross-file "$root/lab/playground/emscripten.ini"
    fi
    compile build-wasm
    python3 -B "$root/tools/playground_page.py" "$root/build/playground.html" \
        "$root/build-wasm/lab/playground" "$outside" "${1-$root/docs/lessons}"
}

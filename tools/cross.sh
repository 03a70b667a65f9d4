# shellcheck shell=bash disable=SC2154
# ./dev cross: builds for another machine in build-MACHINE/, where Meson runs programs under qemu-user.

# foreign_packages ARCHITECTURE FOLDER PACKAGE...: unpacks Debian's packages for that architecture
# there. apt keeps its lists in the folder too, so this machine's own packages are not touched.
foreign_packages() {
    local architecture=$1 folder=$2 package
    shift 2
    [ "$(cat "$folder/unpacked" 2>/dev/null)" != "$*" ] || return 0
    echo "dev: unpacking $* in $folder" >&2
    rm -rf "$folder"
    mkdir -p "$folder/apt/lists/partial"
    local apt=(apt-get -o "Dir::State=$folder/apt" -o "Dir::Cache=$folder/apt"
        -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture")
    quietly "${apt[@]}" update
    (cd "$folder/apt" && quietly "${apt[@]}" download "$@")
    for package in "$folder"/apt/*.deb; do
        dpkg-deb --extract "$package" "$folder"
    done
    rm -r "$folder/apt"
    echo "$*" >"$folder/unpacked"
}

# cross MACHINE
cross() {
    local machine=${1-} architecture family multiarch emulator packages=("${cross_library_packages[@]}") options=()
    case $machine in
    aarch64)
        architecture=arm64 family=aarch64 multiarch=aarch64-linux-gnu
        packages+=("${cross_program_packages[@]}")
        # qemu keeps a record of every page that was ever mapped. With no limit on address space,
        # heaps' reservations would make it fill the machine's memory.
        emulator="'prlimit', '--as=$((8 << 30))', 'qemu-aarch64', '-R', '6G'"
        ;;
    i686)
        architecture=i386 family=x86 multiarch=i386-linux-gnu options=(-Dprogram=disabled)
        emulator="'qemu-i386'"
        ;;
    *) usage >&2; exit 2 ;;
    esac
    local triple=$machine-linux-gnu folder=$root/build-$machine
    local foreign=${XDG_CACHE_HOME:-$HOME/.cache}/heaplab/debian-$architecture
    local libraries=$foreign/usr/lib/$multiarch
    install_packages "${build_packages[@]}" qemu-user "gcc-$triple" "libc6-dev-$architecture-cross"
    foreign_packages "$architecture" "$foreign" "${packages[@]}"
    [ ! -f "$folder/build.ninja" ] || { compile "build-$machine"; return; }
    mkdir -p "$folder"
    cat >"$folder/cross.ini" <<END
[binaries]
c = '$triple-gcc'
ar = '$triple-ar'
ld = '$triple-ld'
objcopy = '$triple-objcopy'
strip = '$triple-strip'
pkgconfig = 'pkg-config'
exe_wrapper = [$emulator, '-L', '/usr/$triple', '-E', 'LD_LIBRARY_PATH=/usr/$triple/lib:$libraries', '-E', 'GCONV_PATH=$libraries/gconv']
[built-in options]
c_args = ['-isystem', '$foreign/usr/include', '-isystem', '$foreign/usr/include/$multiarch']
c_link_args = ['-L$libraries', '-Wl,-rpath-link,$libraries']
[properties]
needs_exe_wrapper = true
sys_root = '$foreign'
pkg_config_libdir = '$libraries/pkgconfig'
[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$machine'
endian = 'little'
END
    compile "build-$machine" --cross-file "$folder/cross.ini" -Dtests=true -Dwerror=true "${options[@]}"
}

#!/usr/bin/env bash
# Builds a fresh clone as the README says, installs and packs it, deletes it, and tries the results.
# It writes only to a temporary folder.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
trap 'echo "The release check failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -E
unset DISPLAY TCLLIBPATH DESTDIR XDG_CONFIG_HOME "${!GIT_@}"
mkdir "$work/home" "$work/elsewhere"

# A repository of its own, since the project's may be missing, shallow or somebody else's.
clone_project() {
    local git=(git -C "$project" --git-dir "$work/origin" --work-tree .
        -c user.name=release -c user.email= -c commit.gpgsign=false)
    git init --quiet --bare "$work/origin"
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --no-verify --message release
    git clone --quiet "$work/origin" "$1"
}

build_and_install() {
    cd "$1"
    sed -n '/^\.\/dev test/d; /^\.\/dev /p' README.md >"$work/readme.sh"
    HOME=$work/home bash -e "$work/readme.sh" >/dev/null
    test -s build/backlog.png
    cmake --install build --prefix "$work/first" >/dev/null
    DESTDIR="$work/staged root" cmake --install build >/dev/null
    ./dev package >/dev/null
    mv build/runview_*.deb "$work/runview.deb"
}

# Asks the running window about itself.
cat >"$work/window.tcl" <<'END'
package require Tk
lassign $argv program share
set process [exec $program $share/sample-logs/backlog.log &]
try {
    for {set tries 0} {[catch {send runview wm title .} title] || ![string match *backlog.log* $title]} {incr tries} {
        if {$tries == 600} {
            error "No window opened: $title"
        }
        after 100
    }
    foreach {question answer} [list \
        {winfo class .} Runview \
        {file normalize $runview::window::samples/README.md} $share/sample-logs/README.md \
        {file normalize $runview::window::share/docs/window.md} $share/docs/window.md] {
        if {[send runview $question] ne $answer} {
            error "$question gives [send runview $question], not $answer"
        }
    }
} finally {
    exec sh -c {kill "$0"} $process
}
exit
END

# try_tree PREFIX [PROGRAM]
try_tree() {
    local share=$1/share program=${2:-$1/bin/runview}
    local log=$share/runview/sample-logs/backlog.log
    echo "Trying $program"
    "$program" summary "$log" | grep 'sc_interface keeps messages waiting most' >/dev/null
    "$program" render -o chart.png "$log"
    test "$("$program" --complete summ | grep -c ^summary)" = 1
    MANPATH=$share/man man runview | grep 'energy record' >/dev/null
    test -s "$share/applications/runview.desktop"
    test -s "$share/icons/hicolor/scalable/apps/runview.svg"
    test -s "$share/bash-completion/completions/runview"
    test -z "$(find "$1" -xtype l)"
    TCLLIBPATH="{$1/lib/tcltk}" tclsh <<<'exit [catch {package require runview}]'
    xvfb-run --auto-servernum tclsh "$work/window.tcl" "$program" "$share/runview"
}

try_package() {
    local depends
    depends=$(dpkg-deb --field "$1" Depends)
    for needed in libc6 libglib2.0 libtcl libgsl ' tk' fonts-; do
        [[ " $depends" == *"$needed"* ]]
    done
    dpkg-deb --extract "$1" "$work/unpacked"
    local usr=$work/unpacked/usr
    file "$usr/bin/runview" | grep ', stripped' >/dev/null
    gzip --test "$usr/share/man/man1/runview.1.gz"
    test -s "$usr/share/doc/runview/copyright"
    try_tree "$usr"
}

clone_project "$work/fresh clone"
build_and_install "$work/fresh clone"
cd "$work/elsewhere"
rm -rf "$work/fresh clone" "$work/origin"
export HOME=$work/home

try_tree "$HOME/.local"
try_tree "$work/staged root/usr/local"
mv "$work/first" "$work/moved [here] é"
ln -s "$work/moved [here] é/bin/runview" link
try_tree "$work/moved [here] é" ./link
try_package "$work/runview.deb"
echo "The release check passed."

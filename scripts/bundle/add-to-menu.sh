#!/bin/sh
# Adds Citewell to this user's applications menu. Run it again after moving this folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
# Exec is unescaped twice, and % starts a field code there.
program=$(printf '%s/citewell' "$here" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')

mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/citewell.desktop"
    printf 'Icon=%s/citewell.png\nExec="%s" %%F\n' "$here" "$program"
} > "$menu/citewell.desktop"
echo "Citewell is in the applications menu. To take it out, delete $menu/citewell.desktop."

#!/bin/sh
# Gives this user a `fluxhop` command, a menu entry and the .fluxhop file type. Run it again if this folder moves.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}

install -d "$HOME/.local/bin" "$data/applications"
ln -sf "$here/fluxhop" "$HOME/.local/bin/fluxhop"
install -Dm644 "$here/_internal/resources/icon.svg" "$data/icons/hicolor/scalable/apps/fluxhop.svg"
install -Dm644 "$here/fluxhop.xml" "$data/mime/packages/fluxhop.xml"
# A desktop's PATH may lack ~/.local/bin.
sed "s|^Exec=fluxhop|Exec=\"$HOME/.local/bin/fluxhop\"|" "$here/fluxhop.desktop" >"$data/applications/fluxhop.desktop"
update-mime-database "$data/mime"
update-desktop-database "$data/applications"

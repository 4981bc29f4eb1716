#!/bin/sh
# Puts svmviz in your menu of applications, and lets it open .svmviz files. --remove undoes it.
# A desktop entry must name the program's full path, so run this again if you move the folder.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/svmviz.desktop
file_type=$data/mime/packages/svmviz.xml
icon=$data/icons/hicolor/scalable/apps/svmviz.svg

add() {
    mkdir -p "$(dirname "$entry")" "$(dirname "$file_type")" "$(dirname "$icon")"
    cp "$here/svmviz.svg" "$icon"
    # An entry is unescaped twice: as a value, and then as a quoted argument.
    program=$(printf '%s' "$here/svmviz" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    cat >"$entry" <<END
[Desktop Entry]
Type=Application
Name=svmviz
Comment=See how a support vector machine works
Exec="$program" %f
Icon=svmviz
Categories=Education;Math;
MimeType=application/x-svmviz;
StartupWMClass=svmviz
END
    cat >"$file_type" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-svmviz">
    <comment>svmviz scene</comment>
    <icon name="svmviz"/>
    <glob pattern="*.svmviz"/>
  </mime-type>
</mime-info>
END
}

# refresh TOOL FOLDER. A desktop without the tool does not use its index either.
refresh() {
    if command -v "$1" >/dev/null && [ -d "$2" ]; then "$1" "$2"; fi
}

case "$*" in
"")
    add
    outcome="svmviz is in your menu, and opens .svmviz files."
    ;;
--remove)
    rm -f "$entry" "$file_type" "$icon"
    outcome="svmviz is no longer in your menu."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
refresh update-mime-database "$data/mime"
refresh update-desktop-database "$data/applications"
echo "$outcome"

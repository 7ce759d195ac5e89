#!/bin/sh
# Run the spiralkit command on macOS or Linux. The first run installs it in this folder.
set -e
here=$(dirname "$0")
if [ ! -x "$here/.uv/bin/uv" ]; then
    echo "Installing the course in its folder. This happens only once."
    python3 -m pip install --quiet --upgrade --no-user \
        --disable-pip-version-check --target "$here/.uv" uv
fi
# Python can lose track of an editable install in a synced folder, or under an accented name.
exec "$here/.uv/bin/uv" run --project "$here" --no-editable spiralkit "$@"

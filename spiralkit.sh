#!/bin/sh
# Run the spiralkit command on macOS or Linux. The first run installs it in this folder.
set -e
here=$(CDPATH='' cd "$(dirname "$0")" && pwd)
if [ ! -x "$here/.uv/bin/uv" ]; then
    echo "Installing the course in its folder. This happens only once."
    # In this folder, pyenv would insist on the Python that .python-version names.
    (cd / && python3 -m pip install --quiet --upgrade --no-user \
        --disable-pip-version-check --target "$here/.uv" uv)
fi
# Any Python that is new enough saves downloading the one that .python-version names.
export UV_PYTHON="${UV_PYTHON:->=3.13}"
# Python can lose track of an editable install in a synced folder, or under an accented name.
exec "$here/.uv/bin/uv" run --project "$here" --no-editable spiralkit "$@"

#!/bin/sh
# Run the spiralkit command on macOS or Linux. The first run installs it in this folder.
set -e
here=$(dirname "$0")
# Any Python that is new enough will do. uv and pyenv would insist on the one in .python-version.
export UV_PYTHON="${UV_PYTHON:->=3.13}"
if command -v pyenv >/dev/null; then
    PYENV_VERSION=$(cd / && pyenv version-name) && export PYENV_VERSION
fi
if [ ! -x "$here/.uv/bin/uv" ]; then
    echo "Installing the course in its folder. This happens only once."
    python3 -m pip install --quiet --upgrade --no-user \
        --disable-pip-version-check --target "$here/.uv" uv
fi
# Python can lose track of an editable install in a synced folder, or under an accented name.
exec "$here/.uv/bin/uv" run --project "$here" --no-editable spiralkit "$@"

@echo off
rem Run the spiralkit command on Windows. The first run installs it in this folder.
setlocal
if exist "%~dp0.uv\bin\uv.exe" goto run

echo Installing the course in its folder. This happens only once.
rem Python from python.org may have only py, and Python from the Microsoft Store only python.
set python=py
py --version >nul 2>nul
if errorlevel 1 set python=python
%python% -m pip install --quiet --upgrade --no-user --disable-pip-version-check --target "%~dp0.uv" uv
if errorlevel 1 exit /b 1

:run
rem Any Python that is new enough saves downloading the one that .python-version names.
if not defined UV_PYTHON set "UV_PYTHON=>=3.13"
rem Python can lose track of an editable install in a synced folder, or under an accented name.
"%~dp0.uv\bin\uv.exe" run --project "%~dp0." --no-editable spiralkit %*

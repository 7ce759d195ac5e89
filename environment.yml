# From this folder:  conda env create -f environment.yml && conda activate spiralkit && spiralkit
name: spiralkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.13
  - anywidget>=0.9.18
  - ipywidgets>=7.7.1
  - jupyterlab>=4.6
  - matplotlib-base>=3.10
  - nbval>=0.11
  - numpy>=2.1
  - packaging>=24
  - pandas>=2.2
  - pillow>=10.4
  - psutil>=5.9
  - pytest-xdist>=3.8
  - pyyaml>=6
  - tqdm>=4.66
  - pip
  # pip adds the course, and the readers for tables, where conda-forge's releases are too old.
  - pip:
      - --editable .

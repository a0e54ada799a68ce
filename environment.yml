# The conda route: conda env create -f environment.yml && conda activate jaccard-to-map
name: jaccard-to-map
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - click>=8.2
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - lxml>=5.0
  - matplotlib>=3.9
  - msgspec>=0.21
  - nbval>=0.11
  - numpy>=2.0
  - pillow>=10.1
  - pyyaml>=6.0
  - shapely>=2.0.4
  - pip
  - pip:
      - -e .

# For conda users. `make` needs none of this, and uses the exact versions in uv.lock.
name: how-good-is-my-model
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - jupyter-book>=1.0.4,<2
  - jupyterlab
  - jupytext
  - matplotlib-base
  - nbval
  - numpy
  - pandas
  - scikit-learn=1.9
  - seaborn-base
  - statsmodels
  - pip
  - pip:
      - fontpkg-ibm-plex-mono
      - fontpkg-ibm-plex-sans
      - fontpkg-ibm-plex-serif
      - sphinx-mathjax-offline
      - --editable .

title: How Good Is My Model?
author: The authors of How Good Is My Model?
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build, build, lab, tests, "**.ipynb"]

execute:
  execute_notebooks: cache
  stderr_output: error

bibtex_bibfiles: [chapters/references.bib]

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath, smartquotes]

html:
  extra_footer: Text under CC BY 4.0, code under the MIT licence, and each data set under its own.

sphinx:
  extra_extensions: [sphinx_exercise, sphinx-mathjax-offline]
  local_extensions:
    tooling.fold_solutions: .
    tooling.fresh_outputs: .
  config:
    language: en_GB
    bibtex_reference_style: author_year
    nb_merge_streams: true
    html_theme_options:
      navbar_persistent: []

title: How Good Is My Model?
author: ""
copyright: 2027, the authors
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
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx.ext.viewcode]
  local_extensions:
    tooling.answer_forms: .
    tooling.download_notebooks: .
    tooling.drop_thebe: .
    tooling.fold_solutions: .
    tooling.fresh_outputs: .
    tooling.repository_links: .
  config:
    language: en_GB
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    nb_merge_streams: true
    autodoc_typehints: none
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false
    napoleon_use_rtype: false
    default_role: code
    myst_heading_anchors: 3
    html_theme_options:
      navbar_persistent: []

title: How Good Is My Model?
copyright: 2027, the authors
only_build_toc_files: true
exclude_patterns: [".*", "**/.*"]  # the setting above overlooks hidden folders, such as .venv

execute:
  execute_notebooks: cache  # read the outputs that tooling/fresh_outputs.py has made
  stderr_output: error

bibtex_bibfiles: [chapters/references.bib]

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, smartquotes]

html:
  favicon: _static/mark.svg

sphinx:
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx.ext.viewcode]
  local_extensions:
    tooling.align_tables: .
    tooling.answer_forms: .
    tooling.book_index: .
    tooling.download_notebooks: .
    tooling.drop_thebe: .
    tooling.fold_solutions: .
    tooling.fresh_outputs: .
    tooling.helper_links: .
    tooling.look: .
    tooling.repository_links: .
    tooling.search: .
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
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    mathjax3_config:
      chtml: {matchFontHeight: false, scale: 1.1}  # the same size, whichever font has loaded
    templates_path: [_templates]
    html_scaled_image_link: false
    html_sidebars:
      "**": [sidebar-head, sbt-sidebar-nav]
    html_theme_options:
      article_header_start: [toggle-primary-sidebar, book-title]
      footer_content_items: [licence.html]
      toc_title: On this page
      back_to_top_button: false
      use_fullscreen_button: false
      pygments_light_style: bw  # _static/code.css has the colours
      pygments_dark_style: bw

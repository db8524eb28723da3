site_name: toporegimes
site_description: Does your data have weather regimes, what are they, and how sure is that?
site_dir: out/site
use_directory_urls: false # so that the site opens from disk
exclude_docs: |
  docs.mk
  requirements.txt
  *.py
  __pycache__/
hooks: [docs/site_hooks.py]

theme:
  name: material
  font: false # fetch nothing from elsewhere
  features: [navigation.sections, navigation.footer, toc.integrate]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: { warnings: false } # the signatures give the types, and parameters share entries
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            separate_signature: true
            filters: ["!^_", "!^(of|named|coordinates|row_.*)$"] # shared between layers, but not for users
            show_overloads: false

nav:
  - Start here:
      - index.md
      - tutorial.md
      - verdict.md
      - glossary.md
  - Guides:
      - partitions.md
      - cycles.md
      - figures.md
      - command-line.md
      - lines.md
      - limits.md
      - migrating.md
  - Your data:
      - files.md
      - fields.md
      - tables.md
  - Look-up:
      - api.md
      - reference.md
      - c-and-go.md
      - CHANGELOG.md
  - How it works:
      - method.md
      - significance.md
      - paper.md
      - algorithm.md
      - performance.md
      - development.md

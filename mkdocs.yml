# scripts/docs builds this site. A link or an anchor that leads nowhere fails the build.
site_name: lundframe
site_description: The Lund jet plane for ROOT's RDataFrame
site_dir: build/site
use_directory_urls: false
strict: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

hooks:
  - scripts/site_hooks.py

theme:
  name: readthedocs
  highlightjs: false # a browser would fetch it from the network

extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            allow_inspection: false # the source is only parsed, so ROOT is never imported
            extensions: [griffe_sphinx] # it reads the comments that begin with "#:"
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            separate_signature: true
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Start here: index.md
  - Tutorials:
      - tutorials/tag-jets.md
      - tutorials/own-data-frame.md
      - tutorials/unfold-a-plane.md
      - tutorials/publish-a-measurement.md
  - How to:
      - jobs.md
      - samples.md
      - corrections.md
      - layouts.md
      - formats.md
      - grid.md
      - finding.md
      - backgrounds.md
      - measurements.md
      - histograms.md
      - unfolding.md
      - figures.md
      - models.md
      - training.md
      - decorrelation.md
      - reweighting.md
      - simulation.md
      - arrays.md
      - own-analysis.md
      - own-algorithm.md
      - setup.md
  - Reference:
      - algorithms.md
      - api.md
      - output.md
      - physics.md
      - observables.md
      - likelihood.md
      - predictions.md
      - tagging.md
      - performance.md
  - The project:
      - Overview: overview.md
      - architecture.md
      - contributing.md
      - changelog.md
      - credits.md
      - Licence: licence.md

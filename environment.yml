# micromamba create -f environment.yml && micromamba activate siftlab && snakemake --cores all
name: siftlab
channels:
  - conda-forge
dependencies:
  - python=3.15
  - pip
  - pip:
      - --constraint requirements.lock
      - --editable .[offline]

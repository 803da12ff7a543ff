title: "Parserker: a constituency parser from raw text"
description: >
  Trains a parser with no treebank. Set a variable after the project's folder, as in
  `spacy project run train . --vars.corpus=my.txt`. docs/training.md explains them all.

vars:
  # What to train on. With no corpus: GUM if it is there, or else project/sample.txt.
  corpus: ""
  encoding: "utf-8"
  lang: "en"
  gum: "assets/gum"
  # How. `set` changes any other setting: "components.parserker.bits=24 training.dropout=0.2"
  config: "project/configs/cpu.cfg"
  encoder: ""
  steps: 0
  seed: 0
  set: ""
  gpu: -1
  # Where things go.
  output: "training/model"
  cache: "training/views.sqlite"
  export: "training/export"
  name: "parserker"
  version: "0.1.0"
  # What to score on. With none, the test half of NLTK's Wall Street Journal sample.
  treebank: ""
  # The seed of the shipped model en.
  en_seed: 3

directories: ["packages"]

assets:
  - dest: "assets/gum"
    description: "The GUM corpus (Zeldes 2017). Only the text of six openly licensed genres is read."
    git:
      repo: "https://github.com/amir-zeldes/gum"
      branch: "V11.1.0"
      path: "const"
  - dest: "assets/treebank.zip"
    description: "NLTK's Penn Treebank sample, for scoring only. Non-commercial use."
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e/packages/corpora/treebank.zip"
    checksum: "78c24a97940c2504d0ad35dd3f8a560b"

workflows:
  all: [train, evaluate, package]
  rebuild: [rebuild-en, rebuild-en-small]

# The commands declare no outputs, so none is ever skipped: spaCy cannot see that a
# corpus named by a variable has changed. The view cache makes a rerun quick.
commands:
  - name: train
    help: "Train a pipeline from raw text, or go on with an interrupted run"
    script:
      - >-
        python -m project.scripts.train --output "${vars.output}" --config "${vars.config}"
        --corpus "${vars.corpus}" --gum "${vars.gum}" --encoding "${vars.encoding}"
        --lang "${vars.lang}" --encoder "${vars.encoder}" --steps "${vars.steps}"
        --seed "${vars.seed}" --gpu "${vars.gpu}" --cache "${vars.cache}" --set "${vars.set}"

  - name: evaluate
    help: "Score the trained pipeline on bracketed trees"
    script:
      - python -m project.scripts.evaluate "${vars.output}" --treebank "${vars.treebank}"

  - name: convert
    help: "Write the trees to training/gold.spacy, for spacy evaluate"
    script:
      - python -m project.scripts.convert training/gold.spacy --treebank "${vars.treebank}"

  - name: export
    help: "Write the hash layer to a folder for the pretrained setting"
    script:
      - python -m project.scripts.export "${vars.output}" "${vars.export}"

  - name: package
    help: "Build an installable package of the pipeline"
    script:
      - >-
        python -m spacy package "${vars.output}" packages --name "${vars.name}"
        --version "${vars.version}" --build wheel

  - name: rebuild-en
    help: "Make the shipped model en from GUM's text"
    script:
      - >-
        python -m project.scripts.rebuild en --gum "${vars.gum}" --cache "${vars.cache}"
        --seed "${vars.en_seed}" --gpu "${vars.gpu}"

  - name: rebuild-en-small
    help: "Make the shipped model en_small, taught by en"
    script:
      - >-
        python -m project.scripts.rebuild en_small --gum "${vars.gum}" --cache "${vars.cache}"
        --seed "${vars.seed}" --gpu "${vars.gpu}"

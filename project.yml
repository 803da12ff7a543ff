title: "Parserker: a constituency parser from raw text"
description: >
  Trains a parser with no treebank. Set a variable after the project's folder, as in
  `spacy project run train . --vars.corpus=my.txt`. Start at docs/training.md.

vars:
  # What to train on. With no corpus: GUM if it is there, or else project/sample.txt.
  corpus: ""
  encoding: "utf-8"
  # How it is read. Each is as the option of that name in docs/input.md.
  input_format: ""
  field: "text"
  lines: false
  skip_bad_trees: false
  word_lemma: false
  lang: "en"
  gum: "assets/gum"
  craft: "assets/craft"
  masc: "assets/masc"
  chinese: "assets/ud-chinese"
  ud: "assets/ud"
  icon: "assets/icon"
  nltk: "assets"
  # How. `set` changes any other setting: "components.parserker.bits=24 training.dropout=0.2"
  config: "project/configs/cpu.cfg"
  encoder: ""
  steps: 0
  seed: 0
  set: ""
  gpu: -1
  # train-labelled has a config of its own, and can start from a model such as xx_labelled.
  labelled_config: "project/configs/labelled.cfg"
  source: ""
  # With no teachers' config: teachers.cfg for English, and teachers-any.cfg otherwise.
  teachers: ""
  # What CCM reads in place of classes of its own: "gold", or a pipeline with a tagger.
  tags: ""
  # What compare and experiments run.
  models: "en en_small en_labelled"
  experiment: "all"
  seeds: 2
  # What languages scores: models, on "dev" or "test", and perhaps only "Dutch", "UD" and so on.
  language_models: "xx_labelled xx"
  half: "test"
  only: ""
  draw: 0
  # Where things go.
  output: "training/model"
  taught: "training/taught.mrg"
  student: "training/student"
  labelled: "training/labelled"
  classic: "training"
  results: "training/results"
  cache: "training/views"
  export: "training/export"
  name: "parserker"
  version: "0.1.0"
  # What to score on. With none, the test half of NLTK's Wall Street Journal sample.
  treebank: ""
  # What evaluate-english scores, and in which precision.
  english_model: "en_labelled"
  precision: "fp32"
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
  - dest: "assets/conll2000.zip"
    description: "Tagged news (Tjong Kim Sang and Buchholz 2000), for compare only."
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e/packages/corpora/conll2000.zip"
    checksum: "9529b285edd5fe47271da69df1052301"
  - dest: "assets/reuters.zip"
    description: "Reuters-21578, Distribution 1.0, for PRPN in compare only. Research use."
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e/packages/corpora/reuters.zip"
  - dest: "assets/craft"
    description: "The CRAFT corpus (Verspoor et al. 2012), for en_labelled"
    extra: true
    git:
      repo: "https://github.com/UCDenver-ccp/CRAFT"
      branch: "v5.0.2"
      path: "structural-annotation/treebank/penn"
  - dest: "assets/masc/part-1.zip"
    description: "The trees of MASC (Ide et al. 2008), for en_labelled"
    extra: true
    url: "https://github.com/oanc/masc/archive/7a718b01af317f7ed8e330b0edd8db30c162da24.zip"
  - dest: "assets/masc/parts-2-and-3.zip"
    description: "The rest of them. If this commit has gone, point --vars.masc at any copy."
    extra: true
    url: "https://github.com/oanc/masc/archive/ac474a3688eb4edda4545a318f176536944c1918.zip"
  - dest: "assets/ud-chinese/zh_gsdsimp-ud-dev.conllu"
    description: "Universal Dependencies' Chinese GSDSimp, for zh and xx_labelled"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSDSimp/eb3aed3/zh_gsdsimp-ud-dev.conllu"
    checksum: "07dd45d5dd196417d376fcd43d2757f6"
  - dest: "assets/ud-chinese/zh_gsdsimp-ud-test.conllu"
    description: "More of the same"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSDSimp/eb3aed3/zh_gsdsimp-ud-test.conllu"
    checksum: "3d3cab8f5efb484a906c66b5a9985b0c"
  - dest: "assets/ud-chinese/zh_pud-ud-test.conllu"
    description: "Universal Dependencies' Chinese PUD, for zh, xx and xx_labelled"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-PUD/2849afd/zh_pud-ud-test.conllu"
    checksum: "fbd2f6f5fb2c72e73460fbcfb9001c87"
  - dest: "assets/sinica_treebank.zip"
    description: "NLTK's Sinica Treebank sample, for scoring only. Non-commercial use."
    extra: true
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e/packages/corpora/sinica_treebank.zip"
    checksum: "979a905010d475a74475064211cd63c8"
  - dest: "assets/ud/ar_pud-ud-test.conllu"
    description: "Universal Dependencies' Arabic PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Arabic-PUD/be733f4/ar_pud-ud-test.conllu"
    checksum: "8d500e8dce666681a717f862d46158da"
  - dest: "assets/ud/en_pud-ud-test.conllu"
    description: "Universal Dependencies' English PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-PUD/f16eba4/en_pud-ud-test.conllu"
    checksum: "c445d5bf6fe56e81ab86356283b203e3"
  - dest: "assets/ud/fi_pud-ud-test.conllu"
    description: "Universal Dependencies' Finnish PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-PUD/fa2c5ad/fi_pud-ud-test.conllu"
    checksum: "2876fde35500f5ede4860850eab2df69"
  - dest: "assets/ud/fr_pud-ud-test.conllu"
    description: "Universal Dependencies' French PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_French-PUD/c245786/fr_pud-ud-test.conllu"
    checksum: "b2ac7df050e6c56e803a719254dced71"
  - dest: "assets/ud/de_pud-ud-test.conllu"
    description: "Universal Dependencies' German PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_German-PUD/ff80846/de_pud-ud-test.conllu"
    checksum: "dce76577777db58dd25de1727d21aa3b"
  - dest: "assets/ud/hi_pud-ud-test.conllu"
    description: "Universal Dependencies' Hindi PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Hindi-PUD/8bc630f/hi_pud-ud-test.conllu"
    checksum: "b99a5858288f59f1b8928c84928c24ab"
  - dest: "assets/ud/it_pud-ud-test.conllu"
    description: "Universal Dependencies' Italian PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-PUD/71d932a/it_pud-ud-test.conllu"
    checksum: "35144215b1bc2b73fd95afc01b7bca8a"
  - dest: "assets/ud/ja_gsd-ud-dev.conllu"
    description: "Universal Dependencies' Japanese GSD, for xx_labelled"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Japanese-GSD/7bc2011/ja_gsd-ud-dev.conllu"
    checksum: "4b3498e6a15800368249eb961355143f"
  - dest: "assets/ud/ja_gsd-ud-test.conllu"
    description: "Universal Dependencies' Japanese GSD, for xx_labelled"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Japanese-GSD/7bc2011/ja_gsd-ud-test.conllu"
    checksum: "7f39332cf8e28b125e6239bcf7ccc214"
  - dest: "assets/ud/ko_pud-ud-test.conllu"
    description: "Universal Dependencies' Korean PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Korean-PUD/9bc99c2/ko_pud-ud-test.conllu"
    checksum: "fea28d881cf76a2e61ea0bf4c0437a09"
  - dest: "assets/ud/pl_pud-ud-test.conllu"
    description: "Universal Dependencies' Polish PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-PUD/a726e58/pl_pud-ud-test.conllu"
    checksum: "a7d1789de359fd9f46b5f8ef2cd3d98a"
  - dest: "assets/ud/pt_pud-ud-test.conllu"
    description: "Universal Dependencies' Portuguese PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Portuguese-PUD/be08a75/pt_pud-ud-test.conllu"
    checksum: "b4e61bf235382a9bc1d0c33406480770"
  - dest: "assets/ud/ru_pud-ud-test.conllu"
    description: "Universal Dependencies' Russian PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-PUD/da5b381/ru_pud-ud-test.conllu"
    checksum: "7e2cc1c755bf39381ce61aca9aa28e2c"
  - dest: "assets/ud/es_pud-ud-test.conllu"
    description: "Universal Dependencies' Spanish PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-PUD/818a82b/es_pud-ud-test.conllu"
    checksum: "cee14ae3543abddec3a05762604c4be0"
  - dest: "assets/ud/sv_pud-ud-test.conllu"
    description: "Universal Dependencies' Swedish PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Swedish-PUD/1290a67/sv_pud-ud-test.conllu"
    checksum: "5c6f359ce0a8c1601165b4573d70088a"
  - dest: "assets/ud/th_pud-ud-test.conllu"
    description: "Universal Dependencies' Thai PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Thai-PUD/516638d/th_pud-ud-test.conllu"
    checksum: "5d8daf5379ac3c9ffef94e65f79876c3"
  - dest: "assets/ud/tr_pud-ud-test.conllu"
    description: "Universal Dependencies' Turkish PUD, for xx_labelled and xx"
    extra: true
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-PUD/63a134a/tr_pud-ud-test.conllu"
    checksum: "8eaec27bd4957cd29f38456d7fdf2f82"
  - dest: "assets/icon/train.txt"
    description: "The train split of ICON (Lim et al. 2023), an Indonesian treebank, for icon only"
    extra: true
    url: "https://raw.githubusercontent.com/aisingapore/seacorenlp-data/2dc73fa/id/constituency/train.txt"
    checksum: "a6823b1cd9ffb6b2f7d7553640abff32"
  - dest: "assets/icon/dev.txt"
    description: "The dev split of ICON (Lim et al. 2023), an Indonesian treebank, for icon only"
    extra: true
    url: "https://raw.githubusercontent.com/aisingapore/seacorenlp-data/2dc73fa/id/constituency/dev.txt"
    checksum: "4198760fbb526ea9ba91e47408bf3255"
  - dest: "assets/alpino.zip"
    description: "The Alpino treebank of Dutch, for scoring only"
    extra: true
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e/packages/corpora/alpino.zip"
  - dest: "assets/floresta.zip"
    description: "The Floresta treebank of Portuguese, for scoring only"
    extra: true
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e/packages/corpora/floresta.zip"
  - dest: "assets/cess_esp.zip"
    description: "The CESS treebank of Spanish, for scoring only"
    extra: true
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e/packages/corpora/cess_esp.zip"

workflows:
  all: [train, evaluate, package]
  stages: [train, teach, distil]
  rebuild: [rebuild-en, rebuild-en-small, rebuild-en-labelled, rebuild-en-labelled-small, rebuild-xx,
            rebuild-zh, rebuild-xx-labelled]

# The commands declare no outputs, so none is ever skipped: spaCy cannot see that a
# corpus named by a variable has changed. The view cache makes a rerun quick.
commands:
  - name: train
    help: "Train a pipeline from raw text, or go on with an interrupted run"
    script:
      - >-
        python -m project.scripts train --output "${vars.output}" --config "${vars.config}"
        --corpus "${vars.corpus}" --gum "${vars.gum}" --encoding "${vars.encoding}"
        --reading "input_format=${vars.input_format} field='${vars.field}' lines=${vars.lines}
        skip_bad_trees=${vars.skip_bad_trees} word_lemma=${vars.word_lemma}" --lang "${vars.lang}"
        --encoder "${vars.encoder}" --steps "${vars.steps}" --seed "${vars.seed}"
        --gpu "${vars.gpu}" --cache "${vars.cache}" --set "${vars.set}"

  - name: teach
    help: "Have the trained pipeline and other teachers vote on trees for the text"
    script:
      - >-
        python -m project.scripts teach --model "${vars.output}" --output "${vars.taught}"
        --config "${vars.teachers}" --corpus "${vars.corpus}" --gum "${vars.gum}"
        --encoding "${vars.encoding}" --seed "${vars.seed}" --gpu "${vars.gpu}"
        --reading "input_format=${vars.input_format} field='${vars.field}' lines=${vars.lines}
        skip_bad_trees=${vars.skip_bad_trees} word_lemma=${vars.word_lemma}" --cache "${vars.cache}"
        --set "${vars.set}"

  - name: distil
    help: "Train a better pipeline on the teachers' trees"
    script:
      - >-
        python -m project.scripts distil --model "${vars.output}" --taught "${vars.taught}"
        --output "${vars.student}" --steps "${vars.steps}" --seed "${vars.seed}" --gpu "${vars.gpu}"
        --cache "${vars.cache}" --set "${vars.set}"

  - name: train-labelled
    help: "Train a pipeline with categories from a bracketed treebank"
    script:
      - >-
        python -m project.scripts train-labelled --output "${vars.labelled}"
        --config "${vars.labelled_config}" --source "${vars.source}" --corpus "${vars.corpus}"
        --gum "${vars.gum}" --encoding "${vars.encoding}"
        --reading "input_format=${vars.input_format} field='${vars.field}' lines=${vars.lines}
        skip_bad_trees=${vars.skip_bad_trees} word_lemma=${vars.word_lemma}" --lang "${vars.lang}"
        --encoder "${vars.encoder}" --steps "${vars.steps}" --seed "${vars.seed}"
        --gpu "${vars.gpu}" --cache "${vars.cache}" --set "${vars.set}"

  - name: train-ccm
    help: "Train the constituent-context model"
    script:
      - >-
        python -m project.scripts train-classic --name ccm --output "${vars.classic}/ccm"
        --corpus "${vars.corpus}" --gum "${vars.gum}" --encoding "${vars.encoding}"
        --lang "${vars.lang}" --reading "input_format=${vars.input_format} field='${vars.field}'
        lines=${vars.lines} skip_bad_trees=${vars.skip_bad_trees} word_lemma=${vars.word_lemma}"
        --tags "${vars.tags}" --seed "${vars.seed}" --set "${vars.set}"

  - name: train-prpn
    help: "Train PRPN"
    script:
      - >-
        python -m project.scripts train-classic --name prpn --output "${vars.classic}/prpn"
        --corpus "${vars.corpus}" --gum "${vars.gum}" --encoding "${vars.encoding}"
        --reading "input_format=${vars.input_format} field='${vars.field}' lines=${vars.lines}
        skip_bad_trees=${vars.skip_bad_trees} word_lemma=${vars.word_lemma}" --lang "${vars.lang}"
        --seed "${vars.seed}" --set "${vars.set}"

  - name: train-branching
    help: "Save a pipeline whose trees have a fixed shape"
    script:
      - >-
        python -m project.scripts train-classic --name branching
        --output "${vars.classic}/branching" --gum "${vars.gum}" --lang "${vars.lang}"
        --seed "${vars.seed}" --set "${vars.set}"

  - name: compare
    help: "Train the classic parsers, and make the table of all the parsers"
    script:
      - >-
        python -m project.scripts compare --output "${vars.results}" --corpus "${vars.corpus}"
        --gum "${vars.gum}" --treebank "${vars.treebank}" --model "${vars.models}"
        --seed "${vars.seed}"

  - name: experiments
    help: "Vary the bits, the order, the loss and the encoder, as the paper does"
    script:
      - >-
        python -m project.scripts experiments --output "${vars.results}" --only "${vars.experiment}"
        --corpus "${vars.corpus}" --gum "${vars.gum}" --treebank "${vars.treebank}"
        --lang "${vars.lang}" --encoder "${vars.encoder}" --seeds "${vars.seeds}"
        --gpu "${vars.gpu}" --cache "${vars.cache}" --set "${vars.set}"

  - name: evaluate
    help: "Score the trained pipeline on bracketed trees"
    script:
      - >-
        python -m project.scripts evaluate --model "${vars.output}" --treebank "${vars.treebank}"
        --gpu "${vars.gpu}"

  - name: evaluate-english
    help: "Score a labelled English model, and its function tags, on news, MASC and GUM"
    script:
      - >-
        python -m project.scripts evaluate-english --model "${vars.english_model}"
        --masc "${vars.masc}" --gum "${vars.gum}" --treebank "${vars.treebank}"
        --precision "${vars.precision}"

  - name: convert
    help: "Write the trees to training/gold.spacy, for spacy evaluate"
    script:
      - python -m project.scripts convert --output training/gold.spacy --treebank "${vars.treebank}"

  - name: export
    help: "Write the hash layer, and any delta of the encoder, to a folder for the pretrained setting"
    script:
      - python -m project.scripts export --model "${vars.output}" --output "${vars.export}"

  - name: calibrate
    help: "Fit an exported labelled model's probabilities to held-out trees"
    script:
      - >-
        python -m project.scripts calibrate --model "${vars.export}" --treebank "${vars.treebank}"
        --encoding "${vars.encoding}"

  - name: package
    help: "Build an installable package of the pipeline"
    script:
      - >-
        python -m project.scripts package --model "${vars.output}" --output packages
        --name "${vars.name}" --version "${vars.version}"

  - name: rebuild-en
    help: "Make the shipped model en from GUM's text"
    script:
      - >-
        python -m project.scripts rebuild --name en --gum "${vars.gum}" --cache "${vars.cache}"
        --en-seed "${vars.en_seed}" --gpu "${vars.gpu}"

  - name: rebuild-en-small
    help: "Make the shipped model en_small, taught by en's first student"
    script:
      - >-
        python -m project.scripts rebuild --name en_small --gum "${vars.gum}"
        --cache "${vars.cache}" --seed "${vars.seed}" --en-seed "${vars.en_seed}"
        --gpu "${vars.gpu}"

  - name: rebuild-en-labelled
    help: "Make the shipped model en_labelled from the trees of MASC, GUM and CRAFT"
    script:
      - >-
        python -m project.scripts rebuild --name en_labelled --gum "${vars.gum}"
        --craft "${vars.craft}" --masc "${vars.masc}" --cache "${vars.cache}" --seed "${vars.seed}"
        --gpu "${vars.gpu}"

  - name: rebuild-en-labelled-small
    help: "Make the shipped model en_labelled_small, taught by en_labelled and MASC"
    script:
      - >-
        python -m project.scripts rebuild --name en_labelled_small --gum "${vars.gum}"
        --craft "${vars.craft}" --masc "${vars.masc}" --cache "${vars.cache}" --seed "${vars.seed}"
        --gpu "${vars.gpu}"

  - name: rebuild-xx
    help: "Make the shipped model xx, taught by en through parallel text"
    script:
      - >-
        python -m project.scripts rebuild --name xx --gum "${vars.gum}" --ud "${vars.ud}"
        --chinese "${vars.chinese}" --cache "${vars.cache}" --seed "${vars.seed}"
        --en-seed "${vars.en_seed}" --gpu "${vars.gpu}"

  - name: rebuild-zh
    help: "Make the shipped model zh from Chinese text, with xx among its teachers"
    script:
      - >-
        python -m project.scripts rebuild --name zh --gum "${vars.gum}" --chinese "${vars.chinese}"
        --cache "${vars.cache}" --seed "${vars.seed}" --gpu "${vars.gpu}"

  - name: rebuild-xx-labelled
    help: "Make the shipped model xx_labelled from Universal Dependencies, GUM and MASC"
    script:
      - >-
        python -m project.scripts rebuild --name xx_labelled --gum "${vars.gum}"
        --masc "${vars.masc}" --ud "${vars.ud}" --chinese "${vars.chinese}" --cache "${vars.cache}"
        --seed "${vars.seed}" --gpu "${vars.gpu}"

  - name: languages
    help: "Score models on the treebanks of other languages"
    script:
      - >-
        python -m project.scripts languages --model "${vars.language_models}" --only "${vars.only}"
        --half "${vars.half}" --nltk "${vars.nltk}" --ud "${vars.ud}" --chinese "${vars.chinese}"
        --draw "${vars.draw}" --cache "${vars.cache}"

  - name: icon
    help: "Train on an Indonesian treebank, whole and from 200 trees, and score the results"
    script:
      - >-
        python -m project.scripts icon --icon "${vars.icon}" --steps "${vars.steps}"
        --cache "${vars.cache}" --seed "${vars.seed}" --gpu "${vars.gpu}"

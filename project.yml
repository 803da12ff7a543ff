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
  ud_more: "assets/ud-more"
  speeches: "assets"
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
  # What languages scores: models, on "dev" or "test", and perhaps only "Dutch", "de" or "UD".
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
  # A folder of labelled models, by name, to stand for the first stage of their rebuilds.
  start: ""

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
  # Universal Dependencies beyond news, for the labelled models.
  - {dest: "assets/ud-more/cs_cac-ud-dev.conllu", extra: true, checksum: "b9aa34df584190b7e273e49e6c0ff934",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-CAC/a89ca01/cs_cac-ud-dev.conllu"}
  - {dest: "assets/ud-more/cs_cac-ud-test.conllu", extra: true, checksum: "51ae6db766aaf580df46803d13ecc85b",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-CAC/a89ca01/cs_cac-ud-test.conllu"}
  - {dest: "assets/ud-more/cy_ccg-ud-dev.conllu", extra: true, checksum: "325383236470424d7780d914501dfbec",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Welsh-CCG/78e1975/cy_ccg-ud-dev.conllu"}
  - {dest: "assets/ud-more/cy_ccg-ud-test.conllu", extra: true, checksum: "03dc1dc13b888f9374b1c9809b1eb2ba",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Welsh-CCG/78e1975/cy_ccg-ud-test.conllu"}
  - {dest: "assets/ud-more/cy_ccg-ud-train.conllu", extra: true, checksum: "6d5b4396168952f3bb7becc6c8da63fd",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Welsh-CCG/78e1975/cy_ccg-ud-train.conllu"}
  - {dest: "assets/ud-more/da_ddt-ud-dev.conllu", extra: true, checksum: "1feb5aa4179b831f1d01e827edcc3a30",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Danish-DDT/85faf86/da_ddt-ud-dev.conllu"}
  - {dest: "assets/ud-more/da_ddt-ud-test.conllu", extra: true, checksum: "f767e3584fd04fed55a363ec421a851b",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Danish-DDT/85faf86/da_ddt-ud-test.conllu"}
  - {dest: "assets/ud-more/de_gsd-ud-dev.conllu", extra: true, checksum: "64f2a898f9a12c95cfbeb84f27d5fea3",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_German-GSD/297fcf3/de_gsd-ud-dev.conllu"}
  - {dest: "assets/ud-more/de_gsd-ud-test.conllu", extra: true, checksum: "4f2eecbf1322df6b19c068b56ebc44e9",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_German-GSD/297fcf3/de_gsd-ud-test.conllu"}
  - {dest: "assets/ud-more/el_gud-ud-test.conllu", extra: true, checksum: "ac765e89987c33d492aa77c7c5a6d614",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Greek-GUD/e014415/el_gud-ud-test.conllu"}
  - {dest: "assets/ud-more/el_gud-ud-train.conllu", extra: true, checksum: "9769645ce3ff163d08ece54d972a77f4",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Greek-GUD/e014415/el_gud-ud-train.conllu"}
  - {dest: "assets/ud-more/en_ewt-ud-dev.conllu", extra: true, checksum: "cb1da95ff28a449cb9bc286c922e15e1",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d/en_ewt-ud-dev.conllu"}
  - {dest: "assets/ud-more/en_ewt-ud-test.conllu", extra: true, checksum: "01630da0129f8600ef761dbcfd18b9e2",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d/en_ewt-ud-test.conllu"}
  - {dest: "assets/ud-more/en_ewt-ud-train.conllu", extra: true, checksum: "fa9865539033efcf99ea90f8b93d6646",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d/en_ewt-ud-train.conllu"}
  - {dest: "assets/ud-more/es_gsd-ud-dev.conllu", extra: true, checksum: "1ebaad910aec27306b6a5d124de6bb73",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-GSD/57c0456/es_gsd-ud-dev.conllu"}
  - {dest: "assets/ud-more/es_gsd-ud-test.conllu", extra: true, checksum: "bb70f0545e0b6aad7b9bbd2ccffcf126",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-GSD/57c0456/es_gsd-ud-test.conllu"}
  - {dest: "assets/ud-more/fa_perdt-ud-dev.conllu", extra: true, checksum: "9e102eeff8e980e1d97337f8ceb04d39",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Persian-PerDT/d728a98/fa_perdt-ud-dev.conllu"}
  - {dest: "assets/ud-more/fa_perdt-ud-test.conllu", extra: true, checksum: "8fb7532230dfd4568d790e6a573dcedd",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Persian-PerDT/d728a98/fa_perdt-ud-test.conllu"}
  - {dest: "assets/ud-more/fi_tdt-ud-dev.conllu", extra: true, checksum: "2ea22d5d3d91f97943432a9e9b3c44fe",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-TDT/5e3a88a/fi_tdt-ud-dev.conllu"}
  - {dest: "assets/ud-more/fi_tdt-ud-test.conllu", extra: true, checksum: "46fbc2504f5a1fc9b3bc286a087474a9",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-TDT/5e3a88a/fi_tdt-ud-test.conllu"}
  - {dest: "assets/ud-more/fr_gsd-ud-dev.conllu", extra: true, checksum: "f66efc98cf2d2731d303948d8c63615d",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_French-GSD/830e278/fr_gsd-ud-dev.conllu"}
  - {dest: "assets/ud-more/fr_gsd-ud-test.conllu", extra: true, checksum: "f8ff731ad0ee709e3e17938332edb839",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_French-GSD/830e278/fr_gsd-ud-test.conllu"}
  - {dest: "assets/ud-more/ga_idt-ud-dev.conllu", extra: true, checksum: "0d3a147fc7329e77d7e9f2b2ecdc2d14",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Irish-IDT/ecefd4d/ga_idt-ud-dev.conllu"}
  - {dest: "assets/ud-more/ga_idt-ud-test.conllu", extra: true, checksum: "29b79b5ff5842042af04766d5e10e328",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Irish-IDT/ecefd4d/ga_idt-ud-test.conllu"}
  - {dest: "assets/ud-more/he_iahltwiki-ud-dev.conllu", extra: true, checksum: "8bc5f97c737341ec6bda36c06465bcb2",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Hebrew-IAHLTwiki/29402e7/he_iahltwiki-ud-dev.conllu"}
  - {dest: "assets/ud-more/he_iahltwiki-ud-test.conllu", extra: true, checksum: "e23182bc6003cd26b99a0e5118dea9df",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Hebrew-IAHLTwiki/29402e7/he_iahltwiki-ud-test.conllu"}
  - {dest: "assets/ud-more/hr_set-ud-dev.conllu", extra: true, checksum: "f50fce753545eb705a21ccfe68df825e",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Croatian-SET/5432251/hr_set-ud-dev.conllu"}
  - {dest: "assets/ud-more/hr_set-ud-test.conllu", extra: true, checksum: "14cdcd15e5af90ad50fb9c94e9025db4",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Croatian-SET/5432251/hr_set-ud-test.conllu"}
  - {dest: "assets/ud-more/hy_armtdp-ud-dev.conllu", extra: true, checksum: "3829b54020ca577f3102305f888a9b92",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Armenian-ArmTDP/90fe19c/hy_armtdp-ud-dev.conllu"}
  - {dest: "assets/ud-more/hy_armtdp-ud-test.conllu", extra: true, checksum: "c054ce2c8844627f305b206c91677649",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Armenian-ArmTDP/90fe19c/hy_armtdp-ud-test.conllu"}
  - {dest: "assets/ud-more/id_gsd-ud-dev.conllu", extra: true, checksum: "d68ea3f7f0b5cb9ed41141b62b7de359",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Indonesian-GSD/89491e4/id_gsd-ud-dev.conllu"}
  - {dest: "assets/ud-more/id_gsd-ud-test.conllu", extra: true, checksum: "457a0c18fd1f2e7b084a6e302540255c",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Indonesian-GSD/89491e4/id_gsd-ud-test.conllu"}
  - {dest: "assets/ud-more/it_markit-ud-dev.conllu", extra: true, checksum: "0e225757d2f0020e8f067f82d8e9e2f2",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-MarkIT/b01ee41/it_markit-ud-dev.conllu"}
  - {dest: "assets/ud-more/it_markit-ud-test.conllu", extra: true, checksum: "4da9376aec461fd07f8348d05fe3e7a4",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-MarkIT/b01ee41/it_markit-ud-test.conllu"}
  - {dest: "assets/ud-more/it_markit-ud-train.conllu", extra: true, checksum: "b8e78e7e950951d0dd2c92b31307ab3b",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-MarkIT/b01ee41/it_markit-ud-train.conllu"}
  - {dest: "assets/ud-more/ko_kaist-ud-dev.conllu", extra: true, checksum: "8a59176e165fc751087b7b11bea53985",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Korean-Kaist/ef24424/ko_kaist-ud-dev.conllu"}
  - {dest: "assets/ud-more/ko_kaist-ud-test.conllu", extra: true, checksum: "214961f4961c4e10b0cb54b85541cdce",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Korean-Kaist/ef24424/ko_kaist-ud-test.conllu"}
  - {dest: "assets/ud-more/lt_alksnis-ud-dev.conllu", extra: true, checksum: "2fefe1b0bb5197073fec1bd52ca447a3",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Lithuanian-ALKSNIS/46ffdba/lt_alksnis-ud-dev.conllu"}
  - {dest: "assets/ud-more/lt_alksnis-ud-test.conllu", extra: true, checksum: "70f4dddf0655728021526a6dff132983",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Lithuanian-ALKSNIS/46ffdba/lt_alksnis-ud-test.conllu"}
  - {dest: "assets/ud-more/lv_lvtb-ud-dev.conllu", extra: true, checksum: "264bdc24687dcebfa077fb27c12a2fb5",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Latvian-LVTB/aaedfc1/lv_lvtb-ud-dev.conllu"}
  - {dest: "assets/ud-more/nl_lassysmall-ud-dev.conllu", extra: true, checksum: "dde41564668ce53a16521ee872716f66",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Dutch-LassySmall/7880e0b/nl_lassysmall-ud-dev.conllu"}
  - {dest: "assets/ud-more/nl_lassysmall-ud-test.conllu", extra: true, checksum: "8f11cdcc5e18cc0f862b254552af1602",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Dutch-LassySmall/7880e0b/nl_lassysmall-ud-test.conllu"}
  - {dest: "assets/ud-more/no_bokmaal-ud-dev.conllu", extra: true, checksum: "0c455be2d7a9483561edcd03241d1e79",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Norwegian-Bokmaal/e83586f/no_bokmaal-ud-dev.conllu"}
  - {dest: "assets/ud-more/no_bokmaal-ud-test.conllu", extra: true, checksum: "bb8256e68c82c398ecaa6c5cb3a0572b",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Norwegian-Bokmaal/e83586f/no_bokmaal-ud-test.conllu"}
  - {dest: "assets/ud-more/pt_porttinari-ud-dev.conllu", extra: true, checksum: "f254a5c72a91a9d66e9bfaef06fd074f",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Portuguese-Porttinari/87a07e1/pt_porttinari-ud-dev.conllu"}
  - {dest: "assets/ud-more/pt_porttinari-ud-test.conllu", extra: true, checksum: "ca58e103f5203eaa1f34e68c35701c7c",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Portuguese-Porttinari/87a07e1/pt_porttinari-ud-test.conllu"}
  - {dest: "assets/ud-more/ro_rrt-ud-dev.conllu", extra: true, checksum: "fe5b809db025be6d76d0d66551983998",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-RRT/cc00bf8/ro_rrt-ud-dev.conllu"}
  - {dest: "assets/ud-more/ro_rrt-ud-test.conllu", extra: true, checksum: "1e3d2b71138dbc82765b00b7f1bf126f",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-RRT/cc00bf8/ro_rrt-ud-test.conllu"}
  - {dest: "assets/ud-more/ru_gsd-ud-dev.conllu", extra: true, checksum: "a21e8cffdccdf9ce56834675b7111fe0",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/5400f2f/ru_gsd-ud-dev.conllu"}
  - {dest: "assets/ud-more/ru_gsd-ud-test.conllu", extra: true, checksum: "79bf213b941c8611ac9097e24e3457a0",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/5400f2f/ru_gsd-ud-test.conllu"}
  - {dest: "assets/ud-more/sk_snk-ud-dev.conllu", extra: true, checksum: "312fdba6c41b492e03d8307cd5801ce3",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Slovak-SNK/d1ab58f/sk_snk-ud-dev.conllu"}
  - {dest: "assets/ud-more/sk_snk-ud-test.conllu", extra: true, checksum: "da88c1bb583d849c135a910b2759a493",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Slovak-SNK/d1ab58f/sk_snk-ud-test.conllu"}
  - {dest: "assets/ud-more/sl_ssj-ud-dev.conllu", extra: true, checksum: "84f537e8af04f6af1fd238a92520746e",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Slovenian-SSJ/17011b1/sl_ssj-ud-dev.conllu"}
  - {dest: "assets/ud-more/sl_ssj-ud-test.conllu", extra: true, checksum: "eef9f390a2c591f0dc1aa053b58a9394",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Slovenian-SSJ/17011b1/sl_ssj-ud-test.conllu"}
  - {dest: "assets/ud-more/sv_talbanken-ud-dev.conllu", extra: true, checksum: "e55270326867102d4d5a2f259848d0c5",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Swedish-Talbanken/3006721/sv_talbanken-ud-dev.conllu"}
  - {dest: "assets/ud-more/sv_talbanken-ud-test.conllu", extra: true, checksum: "f3ce63b5f5895d3d05aa391231c6ab40",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Swedish-Talbanken/3006721/sv_talbanken-ud-test.conllu"}
  - {dest: "assets/ud-more/th_tud-ud-dev.conllu", extra: true, checksum: "d560bc0ca1d0ff37da0a36e18b762010",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Thai-TUD/58c2058/th_tud-ud-dev.conllu"}
  - {dest: "assets/ud-more/th_tud-ud-test.conllu", extra: true, checksum: "ec80be1b1a1ed8a6aacd53d3175827a4",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Thai-TUD/58c2058/th_tud-ud-test.conllu"}
  - {dest: "assets/ud-more/th_tud-ud-train.conllu", extra: true, checksum: "f2ab1302058abec739c0abaf4d83a6bf",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Thai-TUD/58c2058/th_tud-ud-train.conllu"}
  - {dest: "assets/ud-more/tr_boun-ud-dev.conllu", extra: true, checksum: "511cc74edb1bb783a4f3cf9db43ae881",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-BOUN/f828b02/tr_boun-ud-dev.conllu"}
  - {dest: "assets/ud-more/tr_boun-ud-test.conllu", extra: true, checksum: "de29612f0d59a7c9d7d25f07d7ee6acf",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-BOUN/f828b02/tr_boun-ud-test.conllu"}
  - {dest: "assets/ud-more/uk_parlamint-ud-dev.conllu", extra: true, checksum: "29a50e1d889c41ae812fb8e1aaf98990",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Ukrainian-ParlaMint/db32b17/uk_parlamint-ud-dev.conllu"}
  - {dest: "assets/ud-more/uk_parlamint-ud-test.conllu", extra: true, checksum: "6ebd8485100ed868f1c286fd55589206",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Ukrainian-ParlaMint/db32b17/uk_parlamint-ud-test.conllu"}
  - {dest: "assets/ud-more/vi_vtb-ud-dev.conllu", extra: true, checksum: "a29c65928f7f6407cb2dcb4061766d9a",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Vietnamese-VTB/e8fa548/vi_vtb-ud-dev.conllu"}
  - {dest: "assets/ud-more/vi_vtb-ud-test.conllu", extra: true, checksum: "39abaf395c2e2b924631348ac0c825e8",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Vietnamese-VTB/e8fa548/vi_vtb-ud-test.conllu"}
  - {dest: "assets/ud-more/vi_vtb-ud-train.conllu", extra: true, checksum: "53d3e24d03a079fff39e39abec262424",
     url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Vietnamese-VTB/e8fa548/vi_vtb-ud-train.conllu"}
  - dest: "assets/state_union.zip"
    description: "The State of the Union addresses, in the public domain, for en_labelled_small"
    extra: true
    url: "https://raw.githubusercontent.com/nltk/nltk_data/5db857e/packages/corpora/state_union.zip"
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
        --precision "${vars.precision}" --cache "${vars.cache}"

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
    help: "Make the shipped model en_labelled from MASC, GUM, CRAFT and EWT"
    script:
      - >-
        python -m project.scripts rebuild --name en_labelled --gum "${vars.gum}"
        --ud-more "${vars.ud_more}" --start "${vars.start}"
        --craft "${vars.craft}" --masc "${vars.masc}" --cache "${vars.cache}" --seed "${vars.seed}"
        --gpu "${vars.gpu}"

  - name: rebuild-en-labelled-small
    help: "Make the shipped model en_labelled_small, taught by en_labelled"
    script:
      - >-
        python -m project.scripts rebuild --name en_labelled_small --gum "${vars.gum}"
        --ud-more "${vars.ud_more}" --speeches "${vars.speeches}" --start "${vars.start}"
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
        --ud-more "${vars.ud_more}" --start "${vars.start}"
        --masc "${vars.masc}" --ud "${vars.ud}" --chinese "${vars.chinese}" --cache "${vars.cache}"
        --seed "${vars.seed}" --gpu "${vars.gpu}"

  - name: languages
    help: "Score models on the treebanks of other languages"
    script:
      - >-
        python -m project.scripts languages --model "${vars.language_models}" --only "${vars.only}"
        --half "${vars.half}" --nltk "${vars.nltk}" --ud "${vars.ud}" --chinese "${vars.chinese}"
        --ud-more "${vars.ud_more}" --draw "${vars.draw}" --cache "${vars.cache}"

  - name: icon
    help: "Train on an Indonesian treebank, whole and from 200 trees, and score the results"
    script:
      - >-
        python -m project.scripts icon --icon "${vars.icon}" --steps "${vars.steps}"
        --cache "${vars.cache}" --seed "${vars.seed}" --gpu "${vars.gpu}"

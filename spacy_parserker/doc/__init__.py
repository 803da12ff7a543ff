"""Trees on a spaCy Doc: sentences, records, extensions, selecting, exporting and gold trees."""

"""What ``spacy train`` needs: readers, objectives, batches, the log and checkpoints."""

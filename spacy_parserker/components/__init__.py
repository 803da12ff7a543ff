"""The spaCy components: thin shells over the models."""

"""The spaCy component, its Thinc models, its extensions and its weights."""

"""The models for languages other than English: their data, their recipes and their scores."""

"""The torch modules: the encoder, the hash layer and the losses."""

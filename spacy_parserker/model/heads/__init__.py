"""The heads of the network. Each has its weights, forward pass, loss and decoding in one file."""

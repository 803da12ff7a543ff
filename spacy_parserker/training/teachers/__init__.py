"""Teachers: sentences in, span scores out. A student learns the trees of their vote."""

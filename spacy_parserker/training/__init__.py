"""What joins ``learning`` to spaCy: the component that trains, configs, readers and teachers."""

"""Reading documents: text, tables and JSON."""

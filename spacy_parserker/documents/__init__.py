"""Reading documents: text, Markdown, HTML, tables and JSON."""

"""The workbench: a server, and a page in which to see, correct and collect trees."""

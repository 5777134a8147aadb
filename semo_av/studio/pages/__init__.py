"""The server side of each page: a module with `routes`. Its browser side is ``static/<name>/page.js``."""

"""The larger parts of pages, in a folder for each page. The modules here serve several pages."""

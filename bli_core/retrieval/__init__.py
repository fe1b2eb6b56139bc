"""Finding translations in a shared space: cosine, CSLS, BRTR and BRSR."""

"""The lessons as a static site: the live page's answers, recorded at build time."""

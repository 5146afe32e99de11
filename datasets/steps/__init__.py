"""The ordered steps of a preparation: new columns, reshaping, and the filters between them."""

"""Opening, decoding and safely writing files; the table reader and the JSON reader."""

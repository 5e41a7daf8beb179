"""One module for each producer of posts, recognised by a signature that only it has.

A module that reads JSON records is listed in `mlner.sources.records`, and has:

- `NAME`, its value of `--input-format`;
- `SIGNATURES`, sets of keys of which a record must have one, and `recognises(record)` to check its values;
- `TEXT_FIELDS`, the values of `--text-field` that mean the text that it reads anyway;
- `posts(record)`, which yields a `Found` for each post in the record;
- if its records also come as rows, `recognises_table(first_row)`. It is then in `table_posts` too.
"""

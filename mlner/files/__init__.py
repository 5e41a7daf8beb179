"""Opening, decoding and safely writing files; the one table reader and the one JSON reader."""

from mlner.files.compression import compressed, without_compression
from mlner.files.containers import PARQUET, WORKBOOK, ZIP, ParquetTable, Workbook, library_errors, open_zip
from mlner.files.fields import Record, as_id, look_up, matching, objects_in, value_of
from mlner.files.json_records import as_json, json_lines, json_objects, json_values, leading_value
from mlner.files.log import EMPTY_ROW, DataLog, OnError, Repair
from mlner.files.opening import (
    STDIN,
    BinaryFile,
    FilePath,
    as_text,
    expanded,
    is_live,
    load,
    load_text,
    open_binary,
    suffix_of,
)
from mlner.files.tables import (
    Header,
    csv_text,
    find_header,
    has_quoted_cells,
    read_header,
    read_rows,
    split_cells,
    unescaped,
    usual_layout,
)
from mlner.files.text_file import LoadedFile, SheetFile, TextFile
from mlner.files.writing import (
    BYTE_ORDER_MARK,
    check_not_an_input,
    check_output,
    encode,
    replacing,
    write_file,
)

"""How much input a run takes. Past a limit it refuses; it never cuts."""

FILE_BYTES = 2_000_000_000  # after unpacking
WHOLE_FILE_BYTES = 400_000_000  # for formats that cannot be streamed: JSON, XML, XLSX
ROWS = 5_000_000  # over all files
TEXT_CHARACTERS = 200_000  # in one cell
LINE_CHARACTERS = 5_000_000
PHRASE_CHARACTERS = 500
NESTING = 20  # levels of JSON
COLUMNS = 2000  # that nested data may give

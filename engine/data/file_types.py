"""The names that tables go by, for the Open dialog. What a file is gets told by its bytes. Loads nothing heavy."""

TABLE_PATTERNS = "*.csv *.tsv *.tab *.txt *.xlsx *.xlsm *.xlsb *.xls *.ods *.arff *.parquet *.pq"

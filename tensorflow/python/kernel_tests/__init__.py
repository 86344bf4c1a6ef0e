"""The op table. Each `FAMILY_cases.py` lists rows in `CASES`, and op_table_test.py runs them."""

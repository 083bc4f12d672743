"""This package holds the dialog behind "500 rows used", which says which rows are judged and what each stands for."""

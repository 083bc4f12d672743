"""The dialog behind "500 rows used": which rows are judged, and what each stands for."""

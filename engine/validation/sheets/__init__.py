"""The sheets that validation adds to a workbook, each with how it is drawn and how it is read back."""

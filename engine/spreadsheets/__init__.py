"""Reading Excel workbooks, and adding to them without touching what is already there."""

"""The only reader of numbers, units, dates, negation, refusals, sentences, stems and language."""

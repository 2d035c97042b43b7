"""From the positions of glyphs to paragraphs, headings, tables and notes."""

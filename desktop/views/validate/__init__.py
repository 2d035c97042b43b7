"""Validate: a workbook of true answers against the chatbot."""

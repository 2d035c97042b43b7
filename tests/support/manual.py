"""A short manual, for tests of explanations."""

MANUAL = """# Ferry

The winter ferry stops because the harbour freezes in January. Passengers then cross by the ice road at their own risk.

# Kettle

To descale the kettle, follow these steps.

1. Fill the kettle with vinegar.
2. Boil the vinegar for 5 minutes.
3. Rinse the kettle with cold water.
"""
WHY = "Why does the winter ferry stop?"
STOPS = "The winter ferry stops because the harbour freezes in January."
CROSS = "Passengers then cross by the ice road at their own risk."

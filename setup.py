"""Lists the packages, which setuptools cannot discover when folders are mapped under one import name."""

from setuptools import find_packages, setup

found = find_packages(include=["desktop*", "engine*", "models*", "resources"])
setup(packages=["citewell", *(f"citewell.{name}" for name in found)])

"""Runs the `ground3d` program for `python -m ground3d`."""

from ground3d.cli.app import main

main()

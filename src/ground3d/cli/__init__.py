"""Implements the `ground3d` program, with one module for each subcommand.

A subcommand imports the library inside its functions, so that `--help` and the others do not wait for what it needs.
"""

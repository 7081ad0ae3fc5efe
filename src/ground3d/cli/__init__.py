"""Implements the `ground3d` program and its subcommands.

A subcommand imports the library inside its functions, so that `--help` and the others do not wait for what it needs.
"""

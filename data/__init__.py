"""Installed as helpers.data, so that the tables travel with the package."""
